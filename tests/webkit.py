"""Drive WebKit, the engine of Safari, by WebDriver. Debian has it as `webkit2gtk-driver`."""

import json
import os
import shutil
import subprocess
import tempfile
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from lab import PATIENCE, SCREEN, free_port, wait_until

needs_webkit = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")),
    reason="WebKitWebDriver and Xvfb are not both on PATH. .ci/run installs them.",
)

END, ENTER, LEFT, RIGHT = "\ue010", "\ue007", "\ue012", "\ue014"  # WebDriver's codes for these keys


class WebKit:
    def __init__(self, address):
        self.address = address
        wait_until(lambda: self.call("GET", "status"), "WebKitWebDriver did not start.")
        session = self.call("POST", "session", capabilities={})["sessionId"]
        self.address += f"/session/{session}"
        self.call("POST", "window/rect", **SCREEN)

    def call(self, method, path, **params):
        body = json.dumps(params).encode() if method == "POST" else None
        request = urllib.request.Request(f"{self.address}/{path}".rstrip("/"), body, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=PATIENCE) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise RuntimeError(error.read().decode()) from None

    def visit(self, url):
        self.call("POST", "url", url=url)

    def wait_for(self, script):
        """The value of a JavaScript expression, as soon as it is true."""
        body = f"try {{ return JSON.parse(JSON.stringify({script})) }} catch {{}}"
        return wait_until(lambda: self.call("POST", "execute/sync", script=body, args=[]), script)

    def box(self, selector):
        """Scroll to an element, and return its place in the window."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.wait_for(f"({element}.scrollIntoView({{block: 'end'}}), true)")
        return self.wait_for(f"{element}.getBoundingClientRect()")

    def drag(self, *places):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, *rest, up])

    def click(self, selector):
        box = self.box(selector)
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def type(self, text):
        strokes = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform("key", strokes)

    def _perform(self, device, actions):
        self.call("POST", "actions", actions=[{"type": device, "id": device, "actions": actions}])


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def running_webkit():
    """This WebKit always opens a window, so it gets a screen of its own from Xvfb."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "{width}x{height}x24".format(**SCREEN)]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        _running(screen, stdout=subprocess.PIPE, text=True) as xvfb,
    ):
        port, display = free_port(), xvfb.stdout.readline().strip()
        environment = os.environ | {"DISPLAY": f":{display}", "GDK_BACKEND": "x11", "HOME": home}
        with _running(["WebKitWebDriver", f"--port={port}"], env=environment):
            webkit = WebKit(f"http://127.0.0.1:{port}")
            try:
                yield webkit
            finally:
                webkit.call("DELETE", "")
