"""Knowledge of languages: case, stop words and the kinds of words."""
