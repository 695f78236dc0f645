"""Drive the course as a learner meets it: `knnlab start`, JupyterLab and a real browser.

with running_lab() as lab, lab.open("02", theme="dark") as lesson:
    lesson.run_all()
    lesson.cell("explorers.neighbors").locator("img").click()
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Browser, Page, sync_playwright

from knnlab.jupyter.lessons import find_lesson

PATIENCE = 180  # Seconds. Only a failure on a busy machine should ever wait this long.
SCREEN = {"width": 1366, "height": 768}
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PANEL = "window.jupyterapp?.shell.currentWidget"


class NoBrowser(Exception):
    pass


@contextmanager
def browser_required():
    """Skip a test whose browser is missing, or fail it where browsers are required."""
    try:
        yield
    except NoBrowser as reason:
        if os.environ.get("KNNLAB_REQUIRE_BROWSER") == "1":
            pytest.fail(f"KNNLAB_REQUIRE_BROWSER is set. {reason}", pytrace=False)
        pytest.skip(f"Browser test skipped. {reason}")


@contextmanager
def running_browser():
    """Headless Chromium or Chrome from PATH, or else Playwright's own."""
    if os.environ.get("KNNLAB_SKIP_BROWSER") == "1":
        raise NoBrowser("KNNLAB_SKIP_BROWSER is set.")
    with sync_playwright() as playwright:
        candidates = [*map(shutil.which, BROWSER_NAMES), playwright.chromium.executable_path]
        installed = [path for path in candidates if path and Path(path).exists()]
        if not installed:
            raise NoBrowser(
                "No Chromium or Chrome is on PATH. Install one, or run: "
                f'"{sys.executable}" -m playwright install chromium'
            )
        with playwright.chromium.launch(
            executable_path=installed[0],
            args=["--disable-gpu", "--disable-quic"],
            timeout=PATIENCE * 1000,
        ) as browser:
            yield browser


@dataclass
class Server:
    url: str
    token: str
    directory: Path  # The learner's copies of the lessons.
    home: Path  # Jupyter's settings and runtime files, apart from the user's own.

    def request(self, method, path):
        """Call the server's REST API, and return its JSON answer if it gave one."""
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(self.url + path, headers=headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE) as response:
            return json.loads(response.read() or "null")


@contextmanager
def running_server(directory=None, command=(sys.executable, "-m", "knnlab", "start")):
    """Run `knnlab start` on a free loopback port, by default in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="knnlab-", ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        directory = Path(directory or home / "my lessons")
        environment = os.environ | {
            "IPYTHONDIR": str(home / "ipython"),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        options = [
            "--no-browser",
            "--ip=127.0.0.1",
            f"--port={free_port()}",
            "--expose-app-in-browser",
        ]
        with (home / "server.log").open("wb") as log:
            process = subprocess.Popen(
                [*command, str(directory), *options],
                cwd=home,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        server = None
        try:
            server = _wait_for_server(process, directory, home)
            yield server
        finally:
            _stop(process, server)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(value, what):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError, ValueError):  # not yet written, or not yet listening
            if found := value():
                return found
        time.sleep(0.1)
    raise TimeoutError(what)


def _wait_for_server(process, directory, home):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for file in (home / "runtime").glob("jpserver-*.json"):
            with suppress(OSError, ValueError):  # Still being written, or not yet listening.
                about = json.loads(file.read_bytes())
                server = Server(about["url"], about["token"], directory, home)
                server.request("GET", "api/status")
                return server
        time.sleep(0.1)
    log = (home / "server.log").read_text(errors="replace")
    raise RuntimeError(f"JupyterLab did not start:\n{log}")


def _stop(process, server):
    # Asking first lets the server stop its kernels. On Windows, terminate() would not.
    if server:
        with suppress(OSError, subprocess.TimeoutExpired):
            server.request("POST", "api/shutdown")
            process.wait(30)
    process.kill()
    process.wait()


@dataclass
class Lesson:
    """A notebook that is open in the browser. Closing it closes the tab and stops its kernel."""

    page: Page
    path: Path
    server: Server

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.page.context.close()
        for session in self.server.request("GET", "api/sessions"):
            if session["path"] == self.path.name:
                self.server.request("DELETE", f"api/sessions/{session['id']}")

    def command(self, name):
        """Run one of JupyterLab's commands and wait until it has finished."""
        self._finish(f"jupyterapp.commands.execute({json.dumps(name)})")

    def _finish(self, promise):
        # Awaiting the promise in evaluate() would have no time limit.
        self.page.evaluate(
            f"""() => {{
                window.outcome = null;
                {promise}.then(() => "done", String).then(text => {{ window.outcome = text }});
            }}"""
        )
        outcome = self.page.wait_for_function("window.outcome", polling=50).json_value()
        # A cell that raises stops Run All. That is for errors() to report.
        if outcome != "done" and "KernelReplyNotOK" not in outcome:
            raise RuntimeError(f"{promise} failed: {outcome}")

    def wait_until_idle(self):
        self.page.wait_for_function(
            f"""() => {{
                const kernel = {PANEL}?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }}""",
            polling=50,
        )

    def run_all(self):
        """Run every cell, and wait for the kernel. Check errors() afterward."""
        self.command("notebook:run-all-cells")
        self.wait_until_idle()
        return self

    def run(self, which):
        """Run one cell, chosen as in `cell`, and wait for the kernel."""
        index = int(self.cell(which).get_attribute("data-windowed-list-index"))
        self.page.evaluate(f"index => {{ ({PANEL}).content.activeCellIndex = index }}", index)
        self.command("notebook:run-cell")
        self.wait_until_idle()

    def save(self):
        """Save the notebook, and return what is now on disk."""
        self._finish(f"{PANEL}.context.save()")
        return json.loads(self.path.read_bytes())

    def cells(self):
        """Every cell as notebook JSON, including those that are scrolled out of the page."""
        return self.page.evaluate(f"{PANEL}.content.model.toJSON().cells")

    def errors(self):
        """One line for each exception among the outputs."""
        return [
            f"cell {index}: {output['ename']}: {output['evalue']}"
            for index, cell in enumerate(self.cells())
            for output in cell.get("outputs", [])
            if output["output_type"] == "error"
        ]

    def cell(self, which):
        """Scroll to a cell and return its locator: by index, or the first code with this text.

        JupyterLab draws only the cells near the screen, so look for widgets through this.
        """
        if isinstance(which, str):
            code = ["".join(c["source"]) if c["cell_type"] == "code" else "" for c in self.cells()]
            matches = [index for index, source in enumerate(code) if which in source]
            if not matches:
                raise LookupError(f"No code cell of {self.path.name} contains {which!r}.")
            which = matches[0]
        self.page.evaluate(f"index => {{ {PANEL}.content.scrollToItem(index, 'start') }}", which)
        cell = self.page.locator(f".jp-Notebook .jp-Cell[data-windowed-list-index='{which}']")
        cell.scroll_into_view_if_needed()
        return cell


@dataclass
class Lab:
    server: Server
    browser: Browser

    def open(self, lesson, theme="light", through=None, **device):
        """Open a lesson ("02"), or any .ipynb in `server.directory`, with its kernel ready.

        `through` is a `slow_link`. `device` goes to Playwright, as in `has_touch=True`.
        """
        name = lesson if str(lesson).endswith(".ipynb") else find_lesson(lesson).name
        themes = "settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
        settings = self.server.home / themes
        settings.parent.mkdir(parents=True, exist_ok=True)
        full_name = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}[theme]
        settings.write_text(json.dumps({"theme": full_name}))

        page = self.browser.new_context(**{"viewport": SCREEN} | device).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(self.address(name, through))
        page.wait_for_function(
            f"name => {PANEL}?.context?.path === name && {PANEL}.context.isReady",
            arg=name,
            polling=50,
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        opened = Lesson(page, self.server.directory / name, self.server)
        opened.wait_until_idle()
        return opened

    def address(self, name, through=None):
        query = f"reset&token={self.server.token}"  # reset: no tabs from before.
        return f"{(through or self.server).url}lab/tree/{urllib.parse.quote(name)}?{query}"

    def write(self, name, sources):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = new_notebook(cells=list(map(new_code_cell, sources)), metadata=kernel)
        nbformat.write(notebook, self.server.directory / name)

    def open_new(self, name, sources, **options):
        """Write a notebook of code cells, open it and run it."""
        self.write(name, sources)
        lesson = self.open(name, **options)
        assert not lesson.run_all().errors(), lesson.errors()
        return lesson


@contextmanager
def running_lab(directory=None, **server_options):
    """A server and a browser. Raises NoBrowser, before starting anything, if there is none."""
    with running_browser() as browser, running_server(directory, **server_options) as server:
        yield Lab(server, browser)
