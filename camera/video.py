"""Video from the network, decoded by PyAV, as OpenCV cannot tell FFmpeg what one stream may connect to."""

import select
import socket
import ssl
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import av

from sockcheck.camera.address import Address, no_picture
from sockcheck.camera.certificates import connect

Pictures = Generator[bytes | av.VideoFrame, None, None]
"""A JPEG stays undecoded, so that one which is skipped costs nothing."""

# By default FFmpeg studies a stream for 5 s before it gives a frame.
_QUICK_START = {"analyzeduration": "500000"}


class Chunks:
    """A reply's body as a file. FFmpeg finds the parts of a playlist by its `name`."""

    def __init__(self, name: str, chunks: Iterator[bytes]) -> None:
        self.name, self._chunks, self._held = name, chunks, b""

    def read(self, size: int) -> bytes:
        held = self._held or next(self._chunks, b"")
        self._held = held[size:]
        return held[:size]


def pictures_in_video(
    video: Chunks, fetch: Callable[[str], Iterator[bytes]], timeout: float, time_left: Callable[[], float]
) -> Pictures:
    """FFmpeg may open nothing by itself. What a playlist names comes from `fetch`."""
    options = _QUICK_START | {"protocol_whitelist": "none", "http_persistent": "0"}
    with (
        suppress(av.FFmpegError),
        av.open(
            video, "r", options=options, timeout=timeout, io_open=lambda url, *_: Chunks(url, fetch(url))
        ) as container,
    ):
        yield from _pictures(container, time_left)


def rtsp_pictures(address: Address, timeout: float, time_left: Callable[[], float]) -> Pictures:
    """Until the camera is silent for `timeout` seconds, or there is no `time_left`. Raises `CameraError`."""
    # Only FFmpeg's HTTP and TLS use a proxy, and it gets neither.
    options = {
        "protocol_whitelist": "tcp,udp,rtp",
        "allowed_media_types": "video",
        "rtsp_flags": "prefer_tcp",
    }
    url = str(address.target)
    try:
        with ExitStack() as held:
            if url.startswith("rtsps:"):
                listener = held.enter_context(socket.create_server(("127.0.0.1", 0)))
                camera, parts = connect(address, url), urlsplit(url)
                threading.Thread(target=_relay, args=(listener, camera, timeout), daemon=True).start()
                place = "".join(parts.netloc.rpartition("@")[:2]) + f"127.0.0.1:{listener.getsockname()[1]}"
                url = parts._replace(scheme="rtsp", netloc=place).geturl()
                options["rtsp_transport"] = "tcp"
            # A camera may take its time to start, which some do only when they are asked.
            container = av.open(url, options=_QUICK_START | options, timeout=(time_left(), timeout))
            yield from _pictures(held.enter_context(container), time_left)
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        raise no_picture(address, "wrong_password") from None
    except (av.HTTPNotFoundError, OSError):
        raise no_picture(address, "wrong_address") from None
    except av.FFmpegError:
        raise no_picture(address) from None


def _relay(listener: socket.socket, camera: socket.socket, timeout: float) -> None:
    """Joins FFmpeg to a checked connection. Its own TLS obeys `http_proxy`, and checks by other rules."""
    with suppress(OSError), camera:
        listener.settimeout(timeout)
        # TLS has messages of its own, after which a blocking read would wait for the camera in vain.
        camera.setblocking(False)
        with listener.accept()[0] as ffmpeg:
            while True:
                for source in select.select([ffmpeg, camera], [], [])[0]:
                    with suppress(ssl.SSLWantReadError):
                        if not (data := source.recv(2**16)):
                            return
                        (camera if source is ffmpeg else ffmpeg).sendall(data)


def _pictures(container: av.container.InputContainer, time_left: Callable[[], float]) -> Pictures:
    for stream in container.streams.video[:1]:
        if (decoder := stream.codec_context) is None or time_left() <= 0:
            return
        # Each further decoding thread holds one more frame back.
        decoder.thread_type, decoder.thread_count = "AUTO", 2
        for packet in container.demux(stream):
            if time_left() <= 0:
                return
            if decoder.name == "mjpeg":
                yield bytes(packet)
                continue
            # The stream recovers from a damaged packet by its next key frame.
            with suppress(av.InvalidDataError):
                yield from decoder.decode(packet)
