"""Fitting models to rows of numbers."""
