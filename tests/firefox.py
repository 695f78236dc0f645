"""Drive an installed Firefox by WebDriver BiDi. Playwright drives only its own build."""

import json
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import websocket
from lab import PATIENCE, SCREEN, NoBrowser, wait_until


class Firefox:
    def __init__(self, connection):
        self.connection = connection
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport=SCREEN)

    def call(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.connection.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def wait_for(self, script):
        """The value of a JavaScript expression, as soon as it is true."""

        def value():
            options = {"target": {"context": self.tab}, "awaitPromise": False}
            answer = self.call("script.evaluate", expression=f"JSON.stringify({script})", **options)
            return json.loads(answer.get("result", {}).get("value", "null"))

        return wait_until(value, script)

    def drag(self, start, end, steps=10):
        way = (
            [a + (b - a) * n / steps for a, b in zip(start, end, strict=True)]
            for n in range(steps + 1)
        )
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in way)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.call("input.performActions", context=self.tab, actions=[mouse])


@contextmanager
def running_firefox():
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        raise NoBrowser("No Firefox is on PATH.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([program, *options], **silent) as process:
            try:
                file = Path(profile, "WebDriverBiDiServer.json")
                about = wait_until(lambda: json.loads(file.read_bytes()), "Firefox did not start.")
                address = f"ws://127.0.0.1:{about['ws_port']}/session"
                direct = {"suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
                with closing(
                    websocket.create_connection(address, PATIENCE, **direct)
                ) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()
