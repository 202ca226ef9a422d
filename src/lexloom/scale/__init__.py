"""Corpora that do not fit in memory: the same steps in batches, here or on a Dask cluster."""
