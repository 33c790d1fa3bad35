"""The page's main path in a second browser."""

import shutil

import pytest

from tests.camera.waiting import eventually
from tests.page.device import BROKEN_WORDS, LONGEST_WORD, PAUSE_REVEAL, SIZES
from tests.page.firefox import firefox
from tests.page.test_photos import RING_PIXELS
from tests.service.photos import photo_of
from tests.service.running import typed_round

FIREFOX = shutil.which("firefox-esr")


@pytest.mark.skipif(FIREFOX is None, reason="needs Debian's firefox-esr on PATH")
def test_a_game_is_played_from_the_first_screen_to_the_winner_in_firefox(service, tmp_path):
    (photo := tmp_path / "fox.jpg").write_bytes(photo_of("ommmm"))
    (profile := tmp_path / "profile").mkdir()
    with firefox(FIREFOX, profile) as page:
        page.open(service.url, SIZES["phone"]["viewport"], PAUSE_REVEAL)
        page.tap("Play", "Start")
        page.reads("Who has the biggest feet?")
        page.tap("Owl", "Grabbed!", "Fox")
        page.tap("Photo: Fox")
        page.choose_file("#photo", photo)
        page.reads("They do not match.")
        rings = f"() => ({RING_PIXELS})(document.querySelector('.large-pair canvas'))"
        eventually(lambda: page.evaluate("() => Boolean(document.querySelector('.large-pair canvas'))"))
        assert min(page.evaluate(rings)) > 500
        page.tap("Show them all", "2", "Hand out the pegs")
        page.reads("A peg for Owl!")
        assert page.evaluate(BROKEN_WORDS, LONGEST_WORD) == []
        assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")

        path = f"/games/{page.evaluate('() => location.hash').rpartition('/')[2]}"
        service.http.post(f"{path}/rounds", json=typed_round("Owl", Owl=5))
        page.reads("Owl wins!")
        page.reload()
        page.tap("Play again")
        page.reads("Round 1")
        assert page.errors == []
