"""Where the generated scenes and decks that are fit for measuring begin."""

FIRST_UNSEEN_SEED = 1000
"""Neither scenes nor printed decks from this seed on are trained on."""
