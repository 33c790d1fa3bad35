import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sockcheck.calibration.grain import pack
from sockcheck.calibration.judging import view_with, why_stale
from sockcheck.calibration.profile import ProfileError
from sockcheck.calibration.seats import area, centre, preset, seat_at
from sockcheck.calibration.storage import load_profile, save_profile
from sockcheck.vision.intake import load

VERSION_1 = Path(__file__).parent / "profile-version-1.json"
TEXT = VERSION_1.read_text()


def read(tmp_path, content):
    path = tmp_path / "profile.json"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_profile(path)


def test_a_profile_of_version_one_still_means_what_it_did():
    profile = load_profile(VERSION_1)
    plane = profile.plane
    assert (len(profile.seats), profile.image.width) == (3, 1920)
    assert plane.tilt_degrees == pytest.approx(20, abs=0.5)
    assert plane.scale_at(plane.centre) == pytest.approx(1.70, abs=0.01)
    assert profile.lens.k1 == pytest.approx(-0.074, abs=0.01) and profile.white_balance.blue > 1.5


def test_a_saved_profile_reads_back_the_same(tmp_path):
    save_profile(load_profile(VERSION_1), path := tmp_path / "new" / "profile.json")
    assert load_profile(path) == load_profile(VERSION_1)
    assert [file.name for file in path.parent.iterdir()] == ["profile.json"]


EDITED = {
    "a byte order mark and CRLF": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16, as PowerShell writes": TEXT.encode("utf-16"),
    "comments": "# mine\r" + TEXT.replace('"seats": [', '"seats": [ // from the "bottom"'),
    "a comma before a bracket": TEXT.replace('"height": 1080', '"height": 1080,'),
    "a comma before a comment and a bracket": TEXT.replace('"height": 1080', '"height": 1080, // full HD'),
    "numbers in quotes": TEXT.replace('"version": 1', '"version": "1"').replace("0.24", '"0.24"'),
    "pasted from a web page": TEXT.replace("  ", "\N{NO-BREAK SPACE} "),
}


@pytest.mark.parametrize("edit", EDITED)
def test_what_editors_do_to_a_profile_changes_nothing(tmp_path, edit):
    assert read(tmp_path, EDITED[edit]) == load_profile(VERSION_1)


@pytest.mark.parametrize("camera", ["table #2.mp4", "http://#cam//#1"])
def test_a_cameras_name_is_no_comment(tmp_path, camera):
    save_profile(load_profile(VERSION_1).model_copy(update={"camera": camera}), tmp_path / "profile.json")
    assert load_profile(tmp_path / "profile.json").camera == camera


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        (b"\xff\xd8\xff\xe0 a photo", "it is not a profile"),
        ("[" * 100_000, "it is not a profile"),
        ("{" + '"\\' * 20_000, "line 1 is not valid JSON"),
        (TEXT + " " * 200_000, "it is not a profile"),
        (TEXT.replace("0.24", "O.24", 1), "line 10 is not valid JSON"),
        (TEXT[:60], "line 5 is not valid JSON"),
        (TEXT.replace('"version": 1', '"version": 2'), "from a newer sockcheck"),
        (TEXT.replace('"heap"', '"haep"'), "'haep': a profile has no such key"),
        (TEXT.replace("heap", "h" * 5000), "'h{60}': a profile has no such key"),
        (TEXT.replace("0.24", "null", 1), r"'seats\[0\]\[0\]\[0\]': input should be a valid number"),
        (f"```json\n{TEXT}```", "line 1 is not valid JSON"),
        (TEXT.replace('"heap"', '"seats"'), "'seats' is given twice"),
        (TEXT.replace("0.24", "460", 1), r"'seats\[0\]\[0\]\[0\]': 460 is not a fraction"),
        (TEXT.replace("0.24", "0,24", 1), r"'seats\[0\]\[0\]'"),
        (TEXT.replace("0.24", "NaN", 1), r"'seats\[0\]\[0\]\[0\]'"),
        (TEXT.replace('"grain": "', '"grain": "x'), "'grain': this text is damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_profile_is_refused_with_the_place_of_the_fault(tmp_path, content, cause):
    with pytest.raises(ProfileError, match=cause):
        read(tmp_path, content)


BRIEF = TEXT.replace(json.loads(TEXT)["grain"], pack(np.zeros((9, 16, 3), np.uint8)))
"""With the grain of a plain table. Reading the long one takes most of each example's time."""
NUMBER = st.floats(-2, 2) | st.floats() | st.sampled_from([0, 1, 1e-9])
VALUE = st.recursive(
    st.none() | NUMBER | st.text(max_size=3), lambda inner: st.lists(inner, max_size=3), max_leaves=6
)
PLACES = [("table", "mm_to_pixels", row, column) for row in range(3) for column in range(3)]
PLACES += [
    ("lens", "k1"),
    ("lens", "k2"),
    ("lens", "centre", 0),
    ("seats", 0),
    ("heap",),
    ("white_balance", "red"),
]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(PLACES), NUMBER | VALUE)
def test_any_edit_is_refused_in_one_line_or_gives_a_profile_that_works(tmp_path_factory, place, value):
    part = values = json.loads(BRIEF) | {"image": {"width": 192, "height": 108}}
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    try:
        profile = read(tmp_path_factory.getbasetemp(), json.dumps(values))
    except ProfileError as error:
        assert place[0] in error.text and "\n" not in error.text
        return
    picture = np.zeros((108, 192, 3), np.uint8)
    assert why_stale(profile, picture) is None
    assert view_with(load(picture), profile).flat.pixels(192).size


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.integers(0, BRIEF.index('"grain"') + 20),
    st.integers(0, 8),
    st.binary(max_size=2) | st.sampled_from([b"9" * 5000, rb"\ud800", rb"\n", b'"', b"//", b"e9", b"["]),
)
def test_any_damage_to_the_bytes_is_refused_in_one_short_line_or_reads_back(tmp_path_factory, at, cut, added):
    folder, data = tmp_path_factory.getbasetemp(), BRIEF.encode()
    try:
        profile = read(folder, data[:at] + added + data[at + cut :])
    except ProfileError as error:
        assert error.text.isprintable() and len(error.text) < len(str(folder)) + 250
        return
    save_profile(profile, folder / "again.json")
    assert load_profile(folder / "again.json") == profile


@pytest.mark.parametrize("players", range(2, 7))
def test_a_preset_shares_out_the_whole_picture_clockwise_from_the_bottom(players):
    seats, heap = preset(players)
    assert sum(map(area, (*seats, heap))) == pytest.approx(1)
    assert [seat_at(seats, centre(seat)) for seat in seats] == list(range(players))
    assert seat_at(seats, (0.5, 0.5)) is None and centre(seats[0])[1] > 0.8
    angles = np.unwrap([np.arctan2(y - 0.5, x - 0.5) for x, y in map(centre, seats)], period=2 * np.pi + 1e-6)
    assert (np.diff(angles) % (2 * np.pi)).sum() < 2 * np.pi
