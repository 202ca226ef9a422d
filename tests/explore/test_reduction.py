import numpy as np

import lexloom as lx
from lexloom.explore.reduction import latent


def test_lengths_are_the_singular_values():
    weights = lx.sample().count().tfidf()
    exact = np.linalg.svd(weights.matrix.toarray(), compute_uv=False)[:5]
    assert np.allclose(np.linalg.norm(latent(weights._rows, 5), axis=0), exact, rtol=0.02)
