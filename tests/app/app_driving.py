"""Starting the app as a process, and using it in a browser."""

import os
import re
import subprocess
import sys
import time
import xml.etree.ElementTree as ET
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

PATIENCE_MS = 300_000  # The first fit may have to compile.
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def running_app(*words, paths=(), **environment):
    """Yield the process and its address."""
    command = [sys.executable, "-m", "ported", "app", "--no-browser", *map(str, words)]
    environment["PYTHONPATH"] = os.pathsep.join(map(str, [*paths, *filter(None, sys.path)]))
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


class User:
    """One tab. Each step waits until the app has nothing left to do."""

    def __init__(self, page, address):
        self.page, self.errors, self.requests = page, [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(address)
        self.settle()

    def settle(self):
        self.page.locator("body:not(.pending, :has(#app[inert], .working))").wait_for(
            state="attached"
        )

    def find(self, selector):
        return self.page.locator(".page:not([hidden])").locator(selector).locator("visible=true")

    def text(self, selector=".result"):
        return self.find(selector).inner_text()

    def open(self, name):
        """Open a page, or a view on the present one."""
        self.page.get_by_role("radio", name=name, exact=True).check()
        self.settle()

    def click(self, label, wait=True):
        self.page.get_by_role("button", name=label).first.click()
        if wait:
            self.settle()

    def unfold(self, summary):
        self.find("summary").get_by_text(summary, exact=True).click()

    def field(self, name):
        return self.find(f":is([name='{name}'], [name$='/{name}'], [id='{name}'])")

    def set(self, name, value, wait=True):
        field = self.field(name)
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(value)
            field.blur()
        if wait:
            self.settle()

    def upload(self, name, path):
        self.page.set_input_files(f"#{name}", path)
        self.find("p, h1").get_by_text(Path(path).name).first.wait_for()
        self.settle()

    def download(self, label):
        with self.page.expect_download() as download:
            self.find("[data-download]").get_by_text(label, exact=True).click()
        return Path(download.value.path()).read_bytes()

    def code(self):
        """Return the commands for a POSIX shell, and the Python."""
        self.open("Code")
        return (
            self.find(f".code.{kind} pre").first.text_content() for kind in ("command", "python")
        )

    def picture(self, selector=".canvas img"):
        """Return the texts in an SVG."""
        source = self.find(selector).first.get_attribute("src").partition(",")[2]
        return [each.text for each in ET.fromstring(b64decode(source)).iterfind(".//{*}text")]

    def rows(self, selector="table"):
        rows = self.find(selector).first.locator("tr")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.innerText))")


def wait_until(condition):
    """For what the page does not show."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
