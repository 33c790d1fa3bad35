import pytest

from sockcheck.camera.address import CameraError, parse_address


@pytest.mark.parametrize(
    ("text", "kind", "target"),
    [
        ("0", "device", 0),
        (" 02 ", "device", 2),
        ("/dev/video3", "device", 3),
        ("RTSP://cam.local/live", "stream", "rtsp://cam.local/live"),
        ("http://cam.local:8080/video", "stream", "http://cam.local:8080/video"),
    ],
)
def test_a_camera_is_a_number_a_node_or_a_url(text, kind, target):
    address = parse_address(text)
    assert (address.kind, address.target) == (kind, target)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://admin:hunter2@cam.local:554/live", "rtsp://cam.local:554/live"),
        ("rtsp://admin:hun@ter2@cam.local/live", "rtsp://cam.local/live"),
        ("http://admin:hun/ter#2@cam.local/live", "http://cam.local/live"),
        ("http://cam.local/video?channel=1&p=hunter2", "http://cam.local/video?channel=1&p=***"),
        ("http://cam.local/video?user=ann&pwd=42", "http://cam.local/video?user=***&pwd=***"),
        ("http://cam.local/video?pwd=x@hunter2", "http://***"),
        ("rtsp://cam.local/user=admin_password=hunter2_channel=1", "rtsp://cam.local/user=***"),
    ],
)
def test_a_password_is_in_no_name(url, shown, tmp_path):
    address = parse_address(url)
    assert (address.name, address.target) == (shown, url)
    assert "hunter2" not in f"{address!r} {address.profile_path(tmp_path)}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Name a camera"),
        ("a\0b", "Name a camera"),
        ("700", "no camera 700"),
        ("ftp://admin:hunter2@cam.local/", "starts with rtsp://"),
        ("admin:hunter2@cam.local/live", "starts with rtsp://"),
        ("nowhere.mp4", "no video file nowhere.mp4"),
        ("x" * 5000, "no video file"),
        (".", "a folder"),
    ],
)
def test_what_is_no_camera_is_refused_with_the_cause(text, cause):
    with pytest.raises(CameraError, match=cause) as refusal:
        parse_address(text)
    assert "hunter2" not in refusal.value.text


@pytest.mark.parametrize(
    ("url", "completed"),
    [
        ("rtsp://ann@cam.local:554/a@b", "rtsp://ann:p%40%2F%5C1@cam.local:554/a@b"),
        ("https://ann@home.example@cam.local", "https://ann@home.example:p%40%2F%5C1@cam.local"),
        ("rtsp://ann:@cam.local/live", None),
        ("rtsp://ann@home.example:secret@cam.local/live", None),
        ("http://cam.local/video?user=ann@home", None),
    ],
)
def test_a_password_is_lacking_only_after_a_user_alone(url, completed):
    address = parse_address(url)
    assert address.lacks_password == bool(completed)
    assert address.with_password("p@/\\1").target == (completed or url)


def test_cameras_on_one_host_have_profiles_of_their_own(tmp_path):
    urls = [f"http://cam.local/video?channel={number}" for number in (1, 2)]
    assert len({parse_address(url).profile_path(tmp_path) for url in urls}) == 2
