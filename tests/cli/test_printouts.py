import pytest

from tests.camera.tables import sockcheck


@pytest.mark.parametrize("what", ["deck", "sheet"])
def test_printing_never_replaces_a_photo(tmp_path, what):
    photo = tmp_path / "holiday.jpg"
    photo.write_bytes(b"\xff\xd8\xff a photo")
    result = sockcheck("print", what, photo)
    assert result.returncode == 2 and "not a PDF" in result.stderr
    assert photo.read_bytes() == b"\xff\xd8\xff a photo"


def test_printing_again_replaces_the_earlier_pdf(tmp_path):
    old = tmp_path / "sheet.pdf"
    old.write_bytes(b"%PDF-1.4 old")
    assert sockcheck("print", "sheet", old).returncode == 0
    assert old.stat().st_size > 1000
