"""A section is a function from a `Study` to a `Section`, and a line in `contents.py`."""
