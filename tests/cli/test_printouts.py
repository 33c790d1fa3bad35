import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.processes import sockcheck


@pytest.mark.parametrize("what", ["deck", "sheet"])
def test_printing_replaces_its_own_pdf_and_no_other_file(tmp_path, what):
    (photo := tmp_path / "holiday.jpg").write_bytes(b"\xff\xd8\xff a photo")
    document = Canvas(str(taxes := tmp_path / "tax-return.pdf"))
    document.setTitle("What sockcheck cost")
    document.save()
    for other in (photo, taxes):
        before, result = other.read_bytes(), sockcheck("print", what, other)
        assert result.returncode == 2 and "not a PDF from sockcheck" in result.stderr
        assert other.read_bytes() == before
    for paper, width in (("a4", 595), ("Letter", 612)):
        assert sockcheck("print", what, tmp_path / "ours.pdf", "--paper", paper).returncode == 0
        assert round(pypdfium2.PdfDocument((tmp_path / "ours.pdf").read_bytes())[0].get_width()) == width


def test_a_german_deck_has_a_german_title(tmp_path):
    sockcheck("print", "deck", tmp_path / "deck.pdf", "--language", "de", "--small")
    assert (
        pypdfium2.PdfDocument(tmp_path / "deck.pdf").get_metadata_value("Title")
        == "sockcheck: leicht, Nummer 1"
    )
