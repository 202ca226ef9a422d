import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction import text as original

from lexloom.sklearn import CountVectorizer
from lexloom.sklearn.preprocessors import with_quick_tokenizer


@given(st.text(st.characters(max_codepoint=127)) | st.text("ab_1 é-\x1c"), st.booleans())
def test_the_quick_tokenizer_equals_the_default_pattern(text, lowercase):
    analyzer = original.CountVectorizer(lowercase=lowercase).build_analyzer()
    assert with_quick_tokenizer(analyzer) is not analyzer
    assert with_quick_tokenizer(analyzer)(text) == analyzer(text)


@pytest.mark.parametrize("dtype", [np.int64, np.float32, np.int8, bool, float])
def test_matrices_of_one_shape_are_sound_and_share_nothing(dtype):
    texts = ["red fox " * 200, "a red hen"]
    ours, theirs = (
        kind(dtype=dtype).fit(texts) for kind in (CountVectorizer, original.CountVectorizer)
    )
    changed = ours.transform(texts)
    changed.data[:] = 0
    changed.eliminate_zeros()
    changed.resize(1, 1)
    found, expected = ours.transform(texts), theirs.transform(texts)
    found.check_format()
    assert (type(found), found.dtype, found.shape) == (type(expected), expected.dtype, (2, 3))
    assert np.array_equal(found.toarray(), expected.toarray())
