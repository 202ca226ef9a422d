"""The public objects: data and short verbs."""
