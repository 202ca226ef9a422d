"""Sentiment, and the aspects that it is about."""
