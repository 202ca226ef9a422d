"""Signals of whether a text is prose worth keeping."""
