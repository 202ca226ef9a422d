"""Word vectors in the files of other programs."""
