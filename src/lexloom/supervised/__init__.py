"""Classifiers and regressors: training, evaluation and explanations."""
