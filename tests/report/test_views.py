import pandas as pd

from lexloom.report.views import Table, terms_by


def test_a_column_without_cells_is_left_out():
    table = Table.of("t", ("A", "name", iter("xy")), ("B", "text", None), ("C", "count", [1, 2]))
    assert table == Table("t", [("A", "name"), ("C", "count")], [("x", 1), ("y", 2)])
    assert table.column("C") == [1, 2]


def test_terms_keep_their_order():
    table = pd.DataFrame({"topic": [1, 0, 1], "term": ["owl", "fox", "hen"]})
    assert terms_by(table, "topic") == {1: ["owl", "hen"], 0: ["fox"]}
