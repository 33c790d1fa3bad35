"""What stand-ins for video cameras send: H.264 that grows brighter, by RTSP, as MPEG-TS or by HLS."""

import io
import re
import struct
from fractions import Fraction
from functools import cache
from itertools import cycle

import av

from tests.camera.test_sources import grey

RATE = 25
DESCRIPTION = (
    b"v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\n"
    b"a=control:video\r\n"
)


@cache
def h264(container="h264"):
    with av.open(file := io.BytesIO(), "w", container) as video:
        stream = video.add_stream("libx264", RATE, {"tune": "zerolatency"}, width=160, height=120)
        for number in range(2 * RATE):
            frame = av.VideoFrame.from_ndarray(grey(4 * number), "bgr24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return file.getvalue()


def by_http(_):
    yield b"HTTP/1.0 200 OK\r\nContent-Type: video/mp2t\r\n\r\n"
    video = h264("mpegts")
    yield from cycle(video[start : start + 1880] for start in range(0, len(video), 1880))


def as_motion_jpeg_avi(_):
    with av.open(file := io.BytesIO(), "w", "avi") as video:
        stream = video.add_stream("mjpeg", RATE, width=160, height=120, pix_fmt="yuvj420p")
        for number in range(250):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(grey(number), "bgr24")))
    yield b"HTTP/1.0 200 OK\r\nContent-Type: video/avi\r\n\r\n"
    video = file.getvalue()
    yield from (video[start : start + 1000] for start in range(0, len(video), 1000))


def by_hls(head):
    if b".ts " in head:
        return [b"HTTP/1.0 200 OK\r\n\r\n", h264("mpegts")]
    playlist = b"#EXTM3U\n#EXT-X-TARGETDURATION:2\n" + b"#EXTINF:2,\npart.ts\n" * 200 + b"#EXT-X-ENDLIST\n"
    return [b"HTTP/1.0 200 OK\r\nContent-Type: application/vnd.apple.mpegurl\r\n\r\n", playlist]


def rtsp_reply(head, status=b"200 OK", *headers, body=b""):
    lines = [b"RTSP/1.0 " + status, re.search(rb"CSeq: \d+", head)[0], *headers]
    return b"\r\n".join([*lines, b"Content-Length: %d" % len(body), b"", body])


def by_rtsp(head, *, playing=True):
    transport = b"Transport: RTP/AVP/TCP;unicast;interleaved=0-1"
    description = DESCRIPTION * head.startswith(b"DESCRIBE")
    # A camera names itself by its own address, whatever it was called.
    headers = [
        b"Session: 1",
        b"Content-Base: rtsps://127.0.0.1/video/",
        *[transport] * head.startswith(b"SETUP"),
    ]
    yield rtsp_reply(head, b"200 OK", *headers, body=description)
    if head.startswith(b"PLAY") and playing:
        frames = 0
        for number, unit in enumerate(cycle(re.split(b"\0?\0\0\1", h264())[1:])):
            is_picture = unit[0] & 31 <= 5
            packet = struct.pack(">BBHII", 128, 96 + 128 * is_picture, number, frames * 3600, 1) + unit
            frames += is_picture
            yield struct.pack(">cBH", b"$", 0, len(packet)) + packet
