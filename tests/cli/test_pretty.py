import pandas as pd

from lexloom.cli.pretty import FIRST_ROWS, print_table


def test_a_long_table_says_how_to_get_the_rest(capsys):
    table = pd.DataFrame({"term": [f"w{row}" for row in range(1500)]})
    print_table([table[:20], table[20:]])
    out, err = capsys.readouterr()
    assert out.split()[-1] == f"w{FIRST_ROWS - 1}"
    assert f"first {FIRST_ROWS} of 1,500 rows" in err
    print_table([table.head(50)], whole=True)
    out, err = capsys.readouterr()
    assert (out.split()[-1], err) == ("w49", "")


def test_cells_are_plain_text_and_small_shares_are_not_zero(capsys):
    print_table([pd.DataFrame({"[/b]": [":smile:", None], "share": [0.25, 0.000012]})])
    cells = capsys.readouterr().out.split()
    assert cells[:2] + cells[3:] == ["[/b]", "share", ":smile:", "0.2500", "1.2e-05"]
