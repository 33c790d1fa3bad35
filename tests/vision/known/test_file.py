"""The file of learnt socks: every released format, damage, and write protection."""

import json
from dataclasses import replace

import pytest

from sockcheck import verify
from sockcheck.storage.known import changing_known, save_known
from sockcheck.vision.known import file
from sockcheck.vision.known.file import KnownError, load_known, read_known
from sockcheck.vision.known.socks import renamed
from tests.vision.known.test_known import FORMAT_1, twice

FORMAT_2 = FORMAT_1.with_name("format-2.json")
"""Written by version 0.2.0: two lessons of one pair of tiles, one of fabric, and a remembered ruling."""


def entries(path):
    return json.loads(path.read_text())["socks"]


def damaged_copy(path, stray="A"):
    """FORMAT_1, with one character of its first sock's picture changed."""
    content = FORMAT_1.read_bytes()
    assert content[5000:5001] != stray.encode("latin-1")
    path.write_bytes(content[:5000] + stray.encode("latin-1") + content[5001:])
    return path


@pytest.mark.parametrize(
    ("old", "boxes"), [(FORMAT_1, ["1"] * 4), (FORMAT_2, ["1"] * 4 + ["2"] * 2 + [None] * 2)], ids=["1", "2"]
)
def test_a_file_of_a_released_format_keeps_all_that_it_held_when_it_is_saved_again(tmp_path, old, boxes):
    save_known(path := tmp_path / "known.json", load_known(old))
    assert all(was.items() <= now.items() for was, now in zip(entries(old), entries(path), strict=True))
    assert load_known(path) == load_known(old) and [sock.box for sock in load_known(path)] == boxes


def test_large_lessons_of_format_2_stay_apart_and_a_small_one_joins_a_box(tmp_path):
    lessons = ["few"] * 2 + ["ours"] * 14 + ["theirs"] * 12
    socks = [entries(FORMAT_2)[0] | {"id": str(at), "lesson": one} for at, one in enumerate(lessons)]
    (path := tmp_path / "known.json").write_text(json.dumps({"kind": file.KIND, "format": 2, "socks": socks}))
    assert [sock.box for sock in load_known(path)] == ["2"] * 2 + ["1"] * 14 + ["2"] * 12


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-200], "damaged at line 27"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 4'), "later sockcheck"),
        (lambda text: text + " " * 10**6, "too large"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, monkeypatch, spoil, cause):
    monkeypatch.setattr(file, "MOST_BYTES", 10**6)
    (path := tmp_path / "known.json").write_text(spoil(FORMAT_1.read_text()))
    with pytest.raises(ValueError, match=cause):
        verify(twice(), known=path)


@pytest.mark.parametrize("stray", ["A", "!", "\n", "\0", "\xff"])
def test_one_damaged_character_costs_one_sock_which_is_named(tmp_path, caplog, stray):
    socks, (damaged,) = read_known(damaged_copy(tmp_path / "known.json", stray))
    assert [sock.id for sock in socks] == [sock.id for sock in load_known(FORMAT_1)[1:]]
    assert [sock.box for sock in socks] == ["1"] * 3
    assert damaged["id"] == "70d22134" and "'70d22134' ('plain')" in caplog.text


def test_a_damaged_sock_stays_in_the_file_until_its_pair_is_forgotten(tmp_path):
    was = entries(path := damaged_copy(tmp_path / "known.json"))[0]
    with changing_known(path) as known:
        known[:] = renamed(known, "plain", "Blue")
    assert was.items() <= entries(path)[-1].items()
    with changing_known(path) as known:
        known[:] = [sock for sock in known if sock.pair != "plain"]
    assert [entry["pair"] for entry in entries(path)] == ["green-heel"] * 2


def test_a_write_protected_file_is_refused(tmp_path):
    save_known(path := tmp_path / "known.json", old := load_known(FORMAT_1))
    path.chmod(0o444)
    with pytest.raises(KnownError, match="write-protected"), changing_known(path) as known:
        known.clear()
    assert load_known(path) == old


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_the_same(tmp_path, encoding):
    named = tuple(replace(sock, name="Grüne Dinos") for sock in load_known(FORMAT_1))
    save_known(path := tmp_path / "known.json", named)
    text = json.dumps(json.loads(path.read_text()), indent=4, ensure_ascii=False)
    path.write_text(text, encoding, newline="\r\n")
    assert load_known(path) == named != ()
