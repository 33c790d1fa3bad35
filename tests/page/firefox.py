"""Drives Debian's Firefox by WebDriver BiDi. Playwright needs a patched Firefox of its own."""

import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.camera.waiting import eventually
from tests.service.running import PATIENCE_S

AT_ITS_MIDDLE = """(name) => {
    const named = (it) => (it.getAttribute("aria-label") ?? it.textContent).trim() === name;
    const scope = document.querySelector("dialog") ?? document;
    const button = [...scope.querySelectorAll("button, a")].findLast(named);
    button?.scrollIntoView({block: "center"});
    const {x, y, width, height} = button?.getBoundingClientRect() ?? new DOMRect();
    const point = [x + width / 2, y + height / 2].map(Math.round);
    return button?.contains(document.elementFromPoint(...point)) && point;
}"""
"""Where the last button of a name can be clicked, once nothing lies over it."""


class Firefox:
    """`errors` are those that the page has logged."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def open(self, url, viewport, first_script):
        self._send("script.addPreloadScript", functionDeclaration=f"() => {{ {first_script} }}")
        self._send("browsingContext.setViewport", context=self._tab, viewport=viewport)
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, function, *arguments):
        call = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        return json.loads(self._script(call)["value"])

    def tap(self, *names):
        for name in names:
            x, y = eventually(lambda name=name: self.evaluate(AT_ITS_MIDDLE, name))
            press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
            mouse = {
                "type": "pointer",
                "id": "mouse",
                "actions": [{"type": "pointerMove", "x": x, "y": y}, *press],
            }
            self._send("input.performActions", context=self._tab, actions=[mouse])

    def choose_file(self, selector, path):
        field = eventually(
            lambda: self._script(f"document.querySelector({json.dumps(selector)})").get("sharedId")
        )
        self._send("input.setFiles", context=self._tab, element={"sharedId": field}, files=[str(path)])

    def reads(self, text):
        eventually(lambda: text in self.evaluate("() => document.body.textContent"))

    def _script(self, expression):
        reply = self._send(
            "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=False
        )
        assert reply["type"] == "success", reply
        return reply["result"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_S)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def firefox(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE_S) as socket:
                yield Firefox(socket)
        finally:
            process.kill()
