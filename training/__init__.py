"""The scripts that build the shipped English data: see docs/tagging.md."""
