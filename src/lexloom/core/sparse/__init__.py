"""Sparse rows, their products, and the best of their scores."""
