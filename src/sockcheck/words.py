"""The sentences in `strings/`, one file a language. The page speaks them all, and the program English."""

import json
from functools import cache
from pathlib import Path

STRINGS = Path(__file__).parent / "strings"


def english(key: str, **values: object) -> str:
    """The text for a key, with its {places} filled. For a `count` of 1, "KEY.one" is used if it exists."""
    texts = _english()
    singular = texts.get(f"{key}.one") if values.get("count") == 1 else None
    return (singular or texts[key]).format(**values)


@cache
def _english() -> dict[str, str]:
    return dict(json.loads((STRINGS / "en.json").read_bytes()))
