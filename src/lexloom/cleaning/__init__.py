"""Removing markup, boilerplate and unwanted characters from texts."""
