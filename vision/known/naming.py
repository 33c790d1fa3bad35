"""The names that people give to pairs and boxes."""

import re

LONGEST_NAME = 60


def checked_name(text: str) -> str:
    """The name without the spaces round it. Raises `ValueError` unless it is a short line of text."""
    if len(text) > LONGEST_NAME or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise ValueError(f"A name is one line of text, with at most {LONGEST_NAME} characters")
    return text.strip()
