"""The line of text on each sheet."""

from sockcheck.deck.designs import Level
from sockcheck.deck.style import Style

TOKEN_CAPTION = "Cut the token out and glue it to card. Whoever grabs it lays it face up beside their pairs."
_WORDS = {
    "en": {
        "easy": "easy",
        "hard": "hard",
        "title": "sockcheck: {level} deck, seed {seed}",
        "sheet": "sheet {number} of {sheets}.",
        "backs": "Print on both sides, flipped on the long edge.",
        "cut": "Cut along the dashed lines.",
    },
    "de": {
        "easy": "leicht",
        "hard": "schwer",
        "title": "sockcheck: {level}, Nummer {seed}",
        "sheet": "Blatt {number} von {sheets}.",
        "backs": "Beidseitig drucken, an der langen Kante gewendet.",
        "cut": "Entlang der Striche ausschneiden.",
    },
}


def title(seed: int, level: Level, style: Style) -> str:
    words = _WORDS[style.language]
    return words["title"].format(level=words[level], seed=seed)


def caption(seed: int, level: Level, style: Style, number: int, sheets: int) -> str:
    """It names the deck, so that a lost sock can be printed again."""
    words = _WORDS[style.language]
    sheet = f"{title(seed, level, style)}, {words['sheet'].format(number=number, sheets=sheets)}"
    return " ".join([sheet, *[words["backs"]] * style.backs, words["cut"]])
