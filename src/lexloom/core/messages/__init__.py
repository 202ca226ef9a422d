"""What users are told: errors, warnings, checks of options, and progress."""
