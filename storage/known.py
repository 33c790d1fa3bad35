"""Changing the file of known socks, which `sockcheck learn` and the service may do at the same time."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sockcheck.storage.files import locked, write_whole
from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.known.file import KnownError, encode_known, load_known
from sockcheck.vision.known.socks import Known, KnownSock
from sockcheck.vision.learn import Lesson
from sockcheck.vision.verdict.names import recognise


@contextmanager
def changing_known(path: Path) -> Iterator[list[KnownSock]]:
    """The socks that the file holds now, in a list that is saved unless the block fails. Raises `KnownError`.

    Nobody else changes the file meanwhile, so the block is where to work out which socks are new.
    """
    try:
        with locked(path):
            before = load_known(path) if path.exists() else ()
            yield (socks := list(before))
            if tuple(socks) != before:
                save_known(path, tuple(socks))
    except OSError as error:
        raise KnownError(f"The known socks cannot be saved in {path}: {error.strerror}.") from None


def still_new(socks: Known, known: list[KnownSock], weighed: Collection[str]) -> Known:
    """Those of an answer's socks that nobody has learnt while its question was open.

    `weighed` has the ids of all the socks that the question took into account.
    """
    meanwhile = tuple(sock for sock in known if sock.id not in weighed)
    names = recognise(Comparisons([sock.description for sock in socks]), meanwhile).pairs
    new = {sock.pair for sock, name in zip(socks, names, strict=True) if name is None}
    saved = {sock.id for sock in known}
    return tuple(sock for sock in socks if sock.pair in new and sock.id not in saved)


def weighed_by(lesson: Lesson, known: Iterable[KnownSock]) -> set[str]:
    """The ids of the socks that a lesson's questions took into account."""
    asked = (sock for question in lesson.questions for sock in question.socks)
    return {sock.id for sock in (*known, *lesson.socks, *asked)}


def save_known(path: Path, known: Known) -> None:
    """Replace the file, whatever it holds."""
    write_whole(path, encode_known(known))
