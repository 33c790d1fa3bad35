"""What `--camera` names, and a name for it that is safe to show."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from sockcheck import samples
from sockcheck.calibration.storage import profile_path
from sockcheck.vision.refusal import Refusal

SAMPLE = "sample"
STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps")
# OpenCV reads the hundreds of an index as the number of a backend.
MAX_DEVICE_INDEX = 99

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)
# Cameras take credentials under any key, so only a small number (a channel, a profile) stays readable.
_VALUE = re.compile(r"=(?!\d{1,2}(?:&|$))[^&]*")
_FROM_SECRET = re.compile(r"((?:pass|pwd|secret|token|key|auth)\w*[=:]).*", re.IGNORECASE | re.DOTALL)
_USER_ALONE = re.compile(r"^(\w+://[^:/?#]+)@(?=[^@/?#]*(?:[/?#]|$))")

Cause = Literal[
    "no_picture", "wrong_address", "wrong_password", "viewer_page", "untrusted_certificate", "old_encryption"
]
_CAUSES: dict[Cause, str] = {
    "no_picture": "check that it is switched on, and that no other program is watching it",
    "wrong_address": "no camera answers there, so check the address, and that it is on this network",
    "wrong_password": "it wants another user or password, written as USER:PASSWORD@ before the host",
    "viewer_page": "that is a web page, so right-click the picture on it and copy the image's address",
    "untrusted_certificate": "it leads on to a certificate that is not trusted, so give its https:// address",
    "old_encryption": "its encryption is too old to be safe, so update it, or use its unencrypted address",
}


class CameraError(Refusal):
    """A camera that cannot be used. `text` is one line that names the cause, and holds no password."""

    def __init__(self, code: str, text: str, fingerprint: str | None = None) -> None:
        """`fingerprint` is that of a certificate which a person may choose to trust."""
        super().__init__(text)
        self.code = code
        self.text = text
        self.fingerprint = fingerprint


@dataclass(frozen=True)
class Address:
    """`name` may be shown and stored. `target` is only for opening it, as it can hold a password."""

    kind: Literal["device", "stream", "file", "sample", "browser"]
    name: str
    target: int | str = field(repr=False)
    certificate: Path | None = field(default=None, compare=False)
    """Where a certificate that a person trusts for this camera is kept."""

    def kept_in(self, data_dir: Path) -> "Address":
        """The same camera, with the trust that is kept in this data folder."""
        return replace(self, certificate=self.profile_path(data_dir).with_suffix(".pem"))

    @property
    def lacks_password(self) -> bool:
        """Whether it is a URL that names a user, and leaves their password out."""
        return bool(_USER_ALONE.match(str(self.target)))

    def with_password(self, password: str) -> "Address":
        escaped = quote(password, safe="", errors="surrogateescape")
        return replace(self, target=_USER_ALONE.sub(rf"\g<1>:{escaped}@", str(self.target)))

    @property
    def is_video(self) -> bool:
        return self.kind in ("file", "sample")

    def profile_path(self, data_dir: Path) -> Path:
        """Where this camera's profile is kept. A file has one profile, from whichever folder it is named."""
        return profile_path(
            data_dir, str(Path(str(self.target)).resolve()) if self.kind == "file" else self.name
        )


def no_picture(address: Address, cause: Cause = "no_picture") -> CameraError:
    """Why a stream could not be opened."""
    return CameraError(cause, f"The camera {address.name} gives no picture; {_CAUSES[cause]}.")


def parse_address(text: str, *, files: bool = True) -> Address:
    """A device's index or node, a stream's URL, a video's path, or `sample`. Raises `CameraError`."""
    text = text.strip()
    # OpenCV takes only names that are valid Unicode.
    if not text or re.search(r"[\x00-\x1f\ud800-\udfff]", text):
        raise CameraError("bad_camera", "Name a camera by its number, a stream's URL or a video file.")
    if text == SAMPLE:
        return Address("sample", SAMPLE, str(samples.FOLDER / "game.mp4"))
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,9})", text):
        if (index := int(number[1])) > MAX_DEVICE_INDEX:
            raise CameraError("bad_camera", f"There is no camera {index}; `sockcheck cameras` lists them.")
        return Address("device", str(index), index)
    if files and text.startswith("/dev/v4l/"):
        return Address("device", text, text)
    if scheme := _SCHEME.match(text):
        if scheme[1].lower() not in STREAM_SCHEMES:
            raise CameraError(
                "bad_camera", f"A stream's URL starts with rtsp:// or http://, not {scheme[0]}."
            )
        url = scheme[0].lower() + text[scheme.end() :]
        return Address("stream", without_secrets(url), url)
    if not files:
        raise CameraError(
            "bad_camera", "Name a camera by its number, or a stream by its rtsp:// or http:// URL."
        )
    return _file(text)


def _file(text: str) -> Address:
    path = Path(text)
    try:
        found, folder = path.exists(), path.is_dir()
    except OSError:
        found = folder = False
    if folder:
        raise CameraError("bad_camera", f"{text} is a folder, not a video.")
    if not found:
        # It may be a URL typed without its scheme, password and all.
        hint = " A stream's URL starts with rtsp:// or http://." if re.search(r":\d+(/|$)|@", text) else ""
        raise CameraError("missing", f"There is no video file {without_secrets(text)}.{hint}")
    # An absolute path, or FFmpeg reads the part before a colon as a protocol.
    return Address("file", text, str(path.absolute()))


def without_secrets(url: str) -> str:
    """The URL without its user and password, wherever cameras take them: before the host, or after it."""
    scheme = found[0] if (found := _SCHEME.match(url)) else ""
    rest = url.removeprefix(scheme)
    # Passwords are often typed with a bare @, / or ?, so all up to the last @ goes, unless that @ is
    # itself within a value.
    before, at, after = rest.rpartition("@")
    if at and re.match(r"[^@]*[/?].*=", before):
        return f"{scheme}***"
    return scheme + _VALUE.sub("=***", _FROM_SECRET.sub(r"\1***", after))
