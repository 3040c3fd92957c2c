"""Real Chromium, driven over its DevTools pipe. It is offline, and opens no port.

with chromium(tmp_path) as browser:
    browser.open(file, width=360, scheme="dark")
    assert browser.evaluate("document.title") == "..."
    assert not browser.requests and not browser.hard_to_read() and not browser.scrolls_sideways()
"""

import base64
import contextlib
import json
import os
import select
import subprocess
from pathlib import Path

from seams_testing.programs import program

_PATIENCE_SECONDS = 120
_FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--no-first-run", "--hide-scrollbars"),
    *("--disable-gpu", "--disable-dev-shm-usage", "--disable-extensions", "--no-proxy-server"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-sandbox",  # It refuses to start as root with its sandbox, and CI runs as root.
)
# WCAG's contrast of each visible text against the backgrounds behind it. A canvas reads any colour.
_HARD_TO_READ = """(least) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = (layers) => {
    for (const colour of layers) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
      .map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const found = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode.data.trim(), element = texts.currentNode.parentElement;
    if (!text || !element.checkVisibility()) continue;
    const behind = [];
    for (let e = element; e; e = e.parentElement) {
      behind.unshift(getComputedStyle(e).backgroundColor);
    }
    const back = luminance(["white", ...behind]);
    const front = luminance(["white", ...behind, getComputedStyle(element).color]);
    if (Math.max(back, front) / Math.min(back, front) < least) found.push(text);
  }
  return found;
}"""


class Browser:
    """One tab. Since `open`: `requests` has each URL that the page asked for beyond itself and
    `data:` ones, and `errors` each uncaught exception and each error on the console.
    """

    def __init__(self, process):
        self.requests, self.errors = [], []
        self._process, self._unread, self._calls = process, b"", 0
        self._session = self._url = None
        self._is_loaded = False
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self._session = attached["sessionId"]
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        offline = {"offline": True, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        self.call("Network.emulateNetworkConditions", **offline)

    def open(self, file, *, width=1100, height=800, scheme="light", scale=1):
        """Load a file. Under 600 pixels wide, the screen is a phone's."""
        screen = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.call("Emulation.setDeviceMetricsOverride", **screen, mobile=width < 600)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self._url, self._width = Path(file).resolve().as_uri(), width
        self.requests, self.errors, self._is_loaded = [], [], False
        assert "errorText" not in self.call("Page.navigate", url=self._url)
        while not self._is_loaded:
            self._receive()

    def evaluate(self, expression):
        """The value of a JavaScript expression, as JSON carries it."""
        options = {"returnByValue": True, "awaitPromise": True}
        answer = self.call("Runtime.evaluate", expression=expression, **options)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """What a reader sees of each element that a CSS selector finds."""
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map((each) => each.innerText)")

    def hard_to_read(self, least=4.5):
        """The visible texts whose contrast is under `least`."""
        return self.evaluate(f"({_HARD_TO_READ})({least})")

    def scrolls_sideways(self):
        return self.evaluate("document.documentElement.scrollWidth") > self._width

    def screenshot(self, file):
        """A PNG of the screen."""
        Path(file).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def call(self, method, **parameters):
        """Any method of the DevTools protocol."""
        self._calls += 1
        session = {"sessionId": self._session} if self._session else {}
        message = {"id": self._calls, "method": method, "params": parameters, **session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            is_ready = select.select([self._process.stdout], [], [], _PATIENCE_SECONDS)[0]
            chunk = os.read(self._process.stdout.fileno(), 1 << 20) if is_ready else b""
            assert chunk, "Chromium stopped answering: see chromium.log"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        self._note(message.get("method"), message.get("params"))
        return message

    def _note(self, event, details):
        if event == "Page.loadEventFired":
            self._is_loaded = True
        elif event == "Network.requestWillBeSent":
            url = details["request"]["url"]
            self.requests += [] if url == self._url or url.startswith("data:") else [url]
        elif event == "Runtime.exceptionThrown":
            self.errors.append(str(details["exceptionDetails"]))
        elif event == "Log.entryAdded" and details["entry"]["level"] == "error":
            self.errors.append(details["entry"]["text"])


@contextlib.contextmanager
def chromium(folder):
    """A `Browser` whose profile and log are in `folder`."""
    # Chromium reads descriptor 3 and writes 4.
    piped = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >chromium.log 2>&1', "sh"]
    argv = [*piped, program("chromium"), *_FLAGS, f"--user-data-dir={folder}/profile"]
    env = {"PATH": os.defpath, "HOME": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, cwd=folder, env=env, **pipes) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
