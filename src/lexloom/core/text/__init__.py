"""Strings and tokens as arrays."""
