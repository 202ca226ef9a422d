"""Steps that can be fitted, replayed on new text and stored."""
