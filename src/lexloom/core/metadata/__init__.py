"""The names and metadata of documents, and users' own cells."""
