"""Word vectors: training them, reading them and embedding documents with them."""
