"""Cutting text into tokens and pieces."""
