"""Similarity between documents."""
