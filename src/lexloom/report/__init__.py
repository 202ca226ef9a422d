"""The HTML report: a `Study` holds the library's results, and sections lay them out."""
