"""Taking the text out of a JSON value that holds it in parts."""

import json
from contextlib import suppress

LOOKS_LIKE_JSON = r'(?s)^(?:\{(?:\s*".*)?\}|\[(?:\s*["{\[].*)?\])$'


def plain_text(source: str) -> str | None:
    """Join a list of strings, or of objects that each have a text. Give `None` for other JSON.

    >>> plain_text('["See ", {"type": "bold", "text": "this"}]'), plain_text('["One.", "Two."]')
    ('See this', 'One.\\nTwo.')
    """
    with suppress(ValueError, RecursionError, TypeError):
        if isinstance(items := json.loads(source, strict=False), list):
            objects = [item for item in items if isinstance(item, dict)]
            are_runs = objects and (len(objects) < len(items) or "type" in objects[0])
            parts = (
                item.get("text", item.get("content")) if isinstance(item, dict) else item
                for item in items
            )
            return ("" if are_runs else "\n").join(parts)  # type: ignore[arg-type]
    return None
