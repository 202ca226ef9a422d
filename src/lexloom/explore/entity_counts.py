"""How often each entity is named, whatever its case and line breaks. Batches' tallies add up."""

import pandas as pd

_ENTITY = ["group", "folded", "type"]


def folded(texts: pd.Series) -> pd.Series:
    """Give what all spellings of each name have in common."""
    return _tidied(texts).str.lower().str.replace(r"([a-z])\.", r"\1", regex=True).str.rstrip(".")


def _tidied(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"\s+", " ", regex=True).str.replace("’", "'")


def tallied(mentions: pd.DataFrame, names: pd.Index, labels: pd.Series | None) -> pd.DataFrame:
    """Count each spelling in each group. A document counts for the first spelling that it has."""
    rows = names.get_indexer(pd.Index(mentions["document"]))
    table = mentions[["document", "type"]].assign(
        group=0 if labels is None else labels.array.take(rows),
        folded=folded(mentions["text"]),
        text=_tidied(mentions["text"]),
        count=1,
    )
    table["documents"] = ~table.duplicated(["document", *_ENTITY])
    spellings = table.groupby([*_ENTITY, "text"], dropna=False, observed=True, as_index=False)
    return spellings[["count", "documents"]].sum()


def summed(tallies: pd.DataFrame, label: str | None, top: int | None) -> pd.DataFrame:
    """List the entities of each group in their commonest spelling, most frequent first."""
    spellings = tallies.groupby([*_ENTITY, "text"], dropna=False, observed=True, as_index=False)
    ranked = spellings.sum().sort_values("count", ascending=False, kind="stable")
    entities = ranked.groupby(_ENTITY, dropna=False, observed=True, as_index=False)
    table = entities.agg({"text": "first", "count": "sum", "documents": "sum"})
    table = table.sort_values(["group", "count"], ascending=[True, False], kind="stable")
    if top is not None:
        table = table.groupby("group", dropna=False, observed=True).head(top)
    result = table[["text", "type", "count", "documents"]]
    if label is not None:
        result.insert(0, f"_{label}" if label in result else label, table["group"])
    return result
