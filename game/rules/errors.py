"""Why a move was refused."""


class RuleError(Exception):
    """A refused move. `code` is for programs and `text` is for people."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
        self.text = text


class InvalidMove(RuleError):
    """The move could never be right in this game, such as a count for someone who is not playing."""


class NotNow(RuleError):
    """The move does not fit the state that the game is in."""


class UnknownGame(RuleError):
    """No game has the id that a move names."""

    def __init__(self) -> None:
        super().__init__("unknown_game", "There is no such game. It may have been deleted.")


class StorageError(Exception):
    """The saved games cannot be read or written. The message is one line that names the cause."""
