"""Reading users' files as documents, and writing tables."""
