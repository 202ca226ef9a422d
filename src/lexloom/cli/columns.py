"""Finding the columns that flags name, as `--text` does: in any case, and with stray spaces."""

from collections.abc import Iterable

from lexloom.core.messages.errors import InputError, listing


def column_named(typed: str, columns: Iterable[object]) -> str:
    """Give the column's own name. An unknown one stays as typed, for its reader to refuse."""
    from lexloom.reading.headers import matching_names

    found = matching_names(list(map(str, columns)), typed)
    if len(found) > 1:
        names = listing([f'"{name}"' for name in found])
        raise InputError(f'"{typed}" could be any of the columns {names}. Give one exactly.')
    return found[0] if found else typed


def columns_named(typed: str | None, columns: Iterable[object]) -> list[str]:
    """Read a list of columns. A comma parts two, unless it is in a column's own name.

    >>> columns_named("Shop, if no, why?", ["shop", "If no, why?"])
    ['shop', 'If no, why?']
    """
    known, names = list(map(str, columns)), []
    parts = [] if typed is None else typed.split(",")
    while parts:
        runs = (
            (column_named(",".join(parts[:end]), known), end) for end in range(len(parts), 0, -1)
        )
        name, end = next((run for run in runs if run[0] in known), (parts[0].strip(), 1))
        names.append(name)
        del parts[:end]
    return list(dict.fromkeys(filter(None, names) if any(names) else names))
