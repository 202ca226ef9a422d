"""What compiled loops stand on: flat arrays, the decorators, the cache and threads."""
