"""The sentences in `strings/`, one folder a language. The page speaks them all, and the program English."""

import json
from functools import cache
from pathlib import Path

STRINGS = Path(__file__).parent / "strings"
LANGUAGES = sorted(folder.name for folder in STRINGS.iterdir())


def english(key: str, **values: object) -> str:
    """The text for a key, with its {places} filled. For a `count` of 1, "KEY.one" is used if it exists."""
    texts = texts_in("en")
    singular = texts.get(f"{key}.one") if values.get("count") == 1 else None
    return (singular or texts[key]).format(**values)


@cache
def texts_in(language: str) -> dict[str, str]:
    """Every sentence of a language, by its key."""
    topics = (json.loads(file.read_bytes()) for file in (STRINGS / language).glob("*.json"))
    return {key: text for topic in topics for key, text in topic.items()}
