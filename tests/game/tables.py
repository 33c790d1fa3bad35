"""Short ways to write games down."""

from itertools import count

from hypothesis import settings

from sockcheck.game import moves
from sockcheck.game.fold import fold
from sockcheck.game.round.spread import Laid, Spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Player, Setup

SEEN = {"m": "match", "o": "odd", "?": "unsure", "1": "single", "2": "stacked"}
_ids = count()


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def new_game(*players, **options):
    players = tuple(Player(each) if isinstance(each, str) else each for each in players or "ABC")
    return fold(moves.start(Setup(players, **options)))


def make(game, move, *arguments):
    return fold(move(game, *arguments), game)


def typed(game, grabber, **pairs):
    """Scores a round; a count is a number of correct pairs, or (correct, odd)."""
    counts = {name: Count(*n) if isinstance(n, tuple) else Count(n) for name, n in pairs.items()}
    return make(game, moves.score_counts, grabber, counts)


def seen(letters):
    """What the camera saw, a letter of `SEEN` for each pair or single."""
    return Spread("photo", tuple(Laid(str(next(_ids)), SEEN[letter]) for letter in letters))


def by_camera(game, grabber, **letters):
    return make(game, moves.end_round, grabber, {name: seen(each) for name, each in letters.items()})
