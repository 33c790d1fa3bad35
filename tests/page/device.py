"""A real browser at a phone's or a laptop's size, which notes everything that a page must never do."""

import os
from fnmatch import fnmatch
from itertools import product
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.camera.waiting import eventually
from tests.service.running import PATIENCE_S

SIZES = {
    "laptop": {"viewport": {"width": 1366, "height": 650}},
    "phone": {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True},
    "tall-phone": {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True},
}
SCREENSHOTS = os.environ.get("SOCKCHECK_SCREENSHOTS")
"""A folder that gets a picture of every screen that is inspected, at each size and in each language."""
SET_LANGUAGE = 'async (tag) => (await import("/page/js/words.js")).setLanguage(tag)'
BROKEN_WORDS = """(longest) => {
    const [texts, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest(".unseen, .link")) continue;
        for (const {0: word, index} of texts.currentNode.data.matchAll(/[^\\s-]{3,}/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            const [first, ...others] = range.getClientRects();
            const wraps = others.some((part) => part.top > first.top + first.height / 2);
            if (wraps && word.length <= longest) broken.push(word);
        }
    }
    return broken;
}"""
SMALL_BUTTONS = """(least) => [...document.querySelectorAll("button, a.button")]
    .map((button) => [button.ariaLabel ?? button.textContent, button.getBoundingClientRect()])
    .filter(([, {width, height}]) => width && Math.min(width, height) < least)
    .map(([name]) => name)"""
FINGER_PX = 44
SERIOUS_FINDINGS = """async () => {
    if (window.unpainted) unpainted.disabled = true;
    const lesser = axe._audit.rules.filter(({impact}) => ["minor", "moderate"].includes(impact));
    const rules = Object.fromEntries(lesser.map(({id}) => [id, {enabled: false}]));
    const {violations} = await axe.run({rules, resultTypes: ["violations"]});
    if (window.unpainted) unpainted.disabled = false;
    return violations.map(({id, nodes}) => [id, nodes[0].html]);
}"""
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""
HOLDS_NO_MOVE = """async () => {
    const {outbox, refused} = await import("/page/js/outbox.js");
    return !outbox.length && !refused.length;
}"""
CARRY_ON = f"""async (hash) => {{
    const {{state, update}} = await import("/page/js/state.js");
    for (const key of Object.keys(localStorage)) if (!key.endsWith(".paused")) localStorage.removeItem(key);
    update({{game: null, camera: null, latest: null, offline: false, kept: {{paused: state.kept.paused}}}});
    history.replaceState(null, "", "#/where-no-dialog-was");
    dispatchEvent(new Event("popstate"));
    history.replaceState(null, "", `#${{hash}}`);
    dispatchEvent(new Event("hashchange"));
    ({HIDE})(false);
}}"""
"""Wakes a page at another address, knowing as little as one that has just been loaded."""
LONGEST_WORD = 14
"""Letters. Only a longer word may be broken at the end of a line."""
PAUSE_REVEAL = 'if (location.host) localStorage["sockcheck.1.paused"] ??= true'
SKIP_RESTS = """document.adoptedStyleSheets.push(new CSSStyleSheet());
document.adoptedStyleSheets.at(-1).replaceSync(
    ".resting.resting * { pointer-events: auto !important } ::after { pointer-events: none }");"""
SAVE_WORK = """document.adoptedStyleSheets.push(window.unpainted = new CSSStyleSheet());
unpainted.replaceSync("html { opacity: 0 }");
{
    const [send, wait] = [fetch, setTimeout];
    const hasFrame = () => document.querySelector("canvas[data-source]");
    window.fetch = async (path, options) => {
        if (path === "/page/frame" && hasFrame()) await new Promise((go) => wait(go, 1500));
        return send(path, options);
    };
}"""
"""Nobody watches, so the page is laid out but not painted, and the live picture changes seldom."""
OUTAGE = "/page/events", "/games", "/page/art/favicon.svg"
"""What fails in an outage: the stream, the request that asks why, and the icon for each new address."""

expect.set_options(timeout=PATIENCE_S * 1000 / 2)


class Device:
    audited: ClassVar = set()
    """The names of the screens that axe-core has passed."""

    def __init__(self, browser, size, paused=True, rests=False, first_script=None, painted=False, **options):
        """The reveal is paused at first, or on a busy machine it would be over before a test looks.

        Only with `rests` are double and too early taps ignored, which can cost half a second a tap.
        """
        self.size = size
        settings = {**SIZES[size], "locale": "en-GB", "reduced_motion": "reduce", **options}
        self.page = browser.new_context(**settings).new_page()
        scripts = (
            paused and PAUSE_REVEAL,
            not rests and SKIP_RESTS,
            not (painted or SCREENSHOTS) and SAVE_WORK,
        )
        for script in filter(None, (*scripts, first_script)):
            self.page.add_init_script(script)
        if rests or not paused:
            self.page.clock.install(time=0)
        self.page.set_default_timeout(PATIENCE_S * 1000 / 2)
        self.errors, self.failed, self.expected = [], set(), set()
        self.hosts = set()
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda sent: self.hosts.add(urlsplit(sent.url.removeprefix("blob:")).netloc))

    def resize(self, size):
        if self.page.viewport_size != SIZES[size]["viewport"]:
            self.page.set_viewport_size(SIZES[size]["viewport"])
        self.size = size

    def open(self, url):
        self.host = urlsplit(url).netloc
        if self.page.url == "about:blank":
            self.page.goto(url)
        else:
            self.page.evaluate(CARRY_ON, urlsplit(url).fragment)
        return self

    def close(self):
        self.page.context.close()
        self._check()

    def put_aside(self):
        """Lets the page sleep, ready to be opened at another address. Says whether it could."""
        if self.page.url == "about:blank" or not self.page.evaluate(HOLDS_NO_MOVE):
            return False
        self.page.evaluate(HIDE, True)
        self.page.unroute_all()
        self._check()
        self.failed, self.expected = set(), set()
        return True

    def _check(self):
        assert not self.errors, self.errors
        unexpected = [path for path in self.failed if not any(fnmatch(path, it) for it in self.expected)]
        assert not unexpected, unexpected
        assert self.hosts == {self.host}, self.hosts

    def _logged(self, line):
        if line.text.startswith("Failed to load resource"):
            self.failed.add(urlsplit(line.location["url"]).path)
        elif line.type == "error":
            self.errors.append(line.text)

    def expects_to_fail(self, *paths):
        """The browser itself logs each request that fails. Only those to such paths are then no fault."""
        self.expected.update(paths)

    def hold(self, pattern):
        """Keeps the next such request from leaving. Gives a function that waits for its route."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)

        def route():
            eventually(lambda: self.page.evaluate("0") or held)
            return held[0]

        return route

    def cut_off(self, *paths):
        """Fails every request from now on: the stream's, and those to `paths`. Gives a function to end it."""
        self.expects_to_fail(*OUTAGE, *paths)
        self.page.route("**/*", lambda route: route.abort())
        self.page.evaluate("dispatchEvent(new Event('online'))")
        self.reads("sockcheck is not answering.")
        return lambda: self.page.unroute("**/*")

    def fail(self, pattern, *, arriving=False):
        """Fails such requests or, if they are `arriving`, their replies. Gives a function that ends it."""
        self.expects_to_fail(pattern.removesuffix("?*"))
        self.page.route(pattern, lambda route: (arriving and route.fetch(), route.abort()))
        return lambda: self.page.unroute(pattern)

    def button(self, name, within=None):
        scope = within or self.page.locator("dialog, #app:not(:has(dialog))")
        return scope.get_by_role("button", name=name, exact=True).or_(
            scope.get_by_role("link", name=name, exact=True)
        )

    def tap(self, *names, within=None):
        for name in names:
            self.button(name, within).click()

    def card(self, player):
        return self.page.locator(f'[data-player="{player}"]')

    def send_photo(self, jpeg, within=None):
        """Takes a photo with the first button that offers to."""
        self.shoot((within or self.page).locator("button:has([href='#icon-photo'])").first, jpeg)

    def tap_and_shoot(self, name, jpeg):
        self.shoot(self.button(name), jpeg)

    def shoot(self, button, photo):
        """The tap must open the device's camera or its photos. `photo` is a JPEG or a path."""
        with self.page.expect_file_chooser() as opening:
            button.click()
        file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo}
        opening.value.set_files(file if isinstance(photo, bytes) else photo)

    def count(self, player, pairs):
        """Taps a number on a player's card, and waits until the service has it."""
        self.tap(str(pairs), within=self.card(player))
        self.sees_count(player, pairs)

    def sees_count(self, player, pairs, *, waiting=False):
        row = self.card(player).get_by_role("group", name="Pairs that match")
        chosen = f"[aria-pressed=true]{'.waiting' if waiting else ':not(.waiting)'}"
        expect(row.locator(chosen)).to_have_text(str(pairs))

    def hurry(self, until):
        """Moves the page's clock on, a pair's reveal at a time, until that holds. It needs `paused` off."""
        eventually(lambda: self.page.clock.fast_forward(1300) or until())

    def sees(self, screen, title=None):
        expect(self.page.locator("main")).to_have_attribute("data-screen", screen)
        if title is not None:
            expect(self.page.locator("h1")).to_have_text(title)

    def reads(self, text):
        expect(self.page.locator("#app")).to_contain_text(text)

    def sees_pegs(self, *pegs):
        for stretch, count in enumerate(pegs):
            expect(self.page.locator(".line li").nth(stretch).locator(".won")).to_have_count(count)

    def everywhere(self):
        """Shows the screen at each size and in each language, and yields the name of each."""
        language = self.page.evaluate("document.documentElement.lang")
        for size, tag in product(SIZES, ("en", "de")):
            self.page.set_viewport_size(SIZES[size]["viewport"])
            self.page.evaluate(SET_LANGUAGE, tag)
            self.fits(f"{size} {tag}")
            yield f"{size}-{tag}"
        self.resize(self.size)
        self.page.evaluate(SET_LANGUAGE, language)

    def fits(self, name):
        """The screen is no wider than the device, breaks no word, and has no button under a finger's size."""
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"], name
        broken = self.page.evaluate(BROKEN_WORDS, LONGEST_WORD)
        assert not broken, (name, broken)
        small = self.page.evaluate(SMALL_BUTTONS, FINGER_PX)
        assert not small, (name, small)

    def inspect(self, name):
        """The screen fits the device, and axe-core, which sees each name once, has no serious finding."""
        for view in self.everywhere() if SCREENSHOTS else ():
            self.page.screenshot(path=Path(SCREENSHOTS) / f"{name}-{view}.png")
        self.fits(name)
        if name in self.audited:
            return
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        findings = self.page.evaluate(SERIOUS_FINDINGS)
        assert not findings, (name, findings)
        self.audited.add(name)


def open_game(device, service, path, size="laptop", **options):
    return device(size, f"{service.url}/#/game/{path.rpartition('/')[2]}", **options)


def all_see(devices, screen, title=None, *, inspect=None):
    for device in devices:
        device.sees(screen, title)
        if inspect:
            device.inspect(inspect)


def in_view(*things):
    for thing in things:
        expect(thing).to_be_in_viewport(ratio=0.95)


def skip_reveal(*devices):
    for device in devices:
        device.tap("Show them all")
