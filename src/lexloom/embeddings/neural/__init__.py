"""Transformers on ONNX Runtime: reading them, building their graphs and running them."""
