"""Summaries that people read."""
