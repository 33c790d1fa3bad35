"""The base of the errors that are nobody's bug, in every package that builds on this one."""


class Refusal(Exception):
    """A file, a camera or a setting cannot be used. The message is one line that names the cause."""
