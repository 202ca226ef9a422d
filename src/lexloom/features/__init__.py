"""From tokens to numbers: n-grams, counts and weights."""
