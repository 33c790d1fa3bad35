"""Profiles on disk: JSON that people may read and edit, one file for each camera."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import json5
from pydantic import ValidationError

from sockcheck.calibration.profile import VERSION, Profile, ProfileError
from sockcheck.storage.files import locked, write_whole

# Bytes. A profile takes some 10,000, so anything this large is another kind of file.
MAX_BYTES = 200_000
KEPT_SUFFIX = ".old"
# The innermost lists of numbers, which read best on one line each.
_NUMBERS = re.compile(r"\[\n[-+\d\s,.e]+\]")


def profile_path(data_dir: Path, camera: str) -> Path:
    """Where the profile of a camera is kept. `camera` is its name, which holds no password."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", camera).strip("-")
    if readable != camera:
        readable = f"{readable[-48:].lstrip('-')}-{hashlib.sha256(os.fsencode(camera)).hexdigest()[:8]}"
    return data_dir / "profiles" / f"camera-{readable}.json"


def load_profile(path: Path) -> Profile:
    """Raises `ProfileError`, with the line or the key at fault."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise ProfileError("missing", f"There is no profile {path}.") from None
    except OSError as error:
        raise ProfileError("unreadable", f"The profile {path} cannot be read: {error.strerror}.") from None
    try:
        return _parse(data)
    except ValueError as error:
        raise ProfileError("bad_profile", f"The profile {path} cannot be used: {error}.") from None


def change_profile(path: Path, change: Callable[[Profile | None], Profile]) -> Profile:
    """Save and return what `change` makes of the profile that the file holds now. Raises `ProfileError`.

    A file that cannot be used may be one typing error from its owner's work, so a copy is kept.
    """
    try:
        with locked(path):
            before = None
            with suppress(ProfileError):
                before = load_profile(path) if path.is_file() else None
            profile = change(before)
            if before is None and path.is_file() and path.stat().st_size:
                shutil.copyfile(path, path.with_name(path.name + KEPT_SUFFIX))
            save_profile(profile, path)
    except OSError as error:
        raise ProfileError("unwritable", f"The profile {path} cannot be saved: {error.strerror}.") from None
    return profile


def save_profile(profile: Profile, path: Path) -> None:
    """Replace the file, whatever it holds."""
    text = json.dumps(profile.model_dump(), indent=2)
    text = _NUMBERS.sub(lambda numbers: json.dumps(json.loads(numbers[0])), text)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, f"{text}\n".encode(), private=True)


def _parse(data: bytes) -> Profile:
    if not data.strip():
        raise ValueError("it is empty")
    # Only the camera's name can hold other letters than ASCII, so an odd code page does no harm.
    text = data.decode(json.detect_encoding(data), errors="replace")
    if len(data) > MAX_BYTES or "{" not in text or "\0" in text or text.startswith(("\ufffd", "%PDF")):
        raise ValueError("it is not a profile, which is a small JSON file")
    try:
        # JSON5 has all that people add to JSON but comments after #. `_as_written` restores the texts.
        values = json5.loads(text.replace("#", "//#"), object_pairs_hook=_as_written)
    except ValueError as error:
        line = re.match(r"<string>:(\d+)", str(error))
        raise ValueError(f"line {line[1]} is not valid JSON" if line else error) from None
    except RecursionError:
        values = None
    if not isinstance(values, dict):
        raise ValueError("it is not a profile, which is a JSON object")
    version = values.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError("it is from a newer sockcheck; upgrade, or calibrate again")
    try:
        return Profile.model_validate(values)
    except ValidationError as error:
        raise ValueError(_explain(error)) from None


def _explain(error: ValidationError) -> str:
    """The first fault, and the key that it is in."""
    fault = error.errors()[0]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
    problem = "a profile has no such key" if fault["type"] == "extra_forbidden" else fault["msg"]
    problem = problem.removeprefix("Value error, ")
    return f"{place[:60]!a}: {problem[0].lower()}{problem[1:]}"


def _as_written(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"{key[:60]!a} is given twice")
        values[key] = value.replace("//#", "#") if isinstance(value, str) else value
    return values
