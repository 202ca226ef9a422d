"""What shipped models say of a text."""
