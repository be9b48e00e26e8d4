"""Firefox, kept to loopback. Playwright drives only a build of its own, so this speaks Marionette.

https://firefox-source-docs.mozilla.org/testing/marionette/Protocol.html
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.support import free_port

PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    # Whatever those miss then finds no address.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
}
# Firefox's own guard for tests, which also lets the settings server above be replaced.
ENVIRONMENT = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}
PATIENCE_SECONDS = 90
TOOLBARS_PIXELS = 85
ENTER = "\ue007"


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # The greeting.
        self._call("NewSession")

    def _receive(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (digit := self._stream.read(1)) != b":":
            assert digit, "Firefox closed the connection."
            length += digit
        return json.loads(self._stream.read(int(length)))

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def visit(self, url):
        self._call("Navigate", url=url)

    def run(self, body, *arguments):
        return self._call("ExecuteScript", script=body, args=arguments)

    def click_at(self, x, y, times):
        click = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *click * times])

    def keys(self, text):
        keys = text.replace("\n", ENTER)
        self._act("key", [{"type": way, "value": k} for k in keys for way in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        self._call("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])
        self._call("ReleaseActions")  # Or the next click would count as a double one.

    def back(self):
        self._call("Back")

    def resize(self, width, height):
        self._call("SetWindowRect", width=width, height=height + TOOLBARS_PIXELS)


@contextmanager
def firefox(path, profile):
    """`profile` is an empty folder."""
    port = free_port()
    preferences = (PREFERENCES | {"marionette.port": port}).items()
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences]
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    env = os.environ | ENVIRONMENT | {"HOME": str(profile)}
    with subprocess.Popen(command, env=env) as process:
        try:
            with _connected(process, port) as connection, connection.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


def _connected(process, port):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        except ConnectionRefusedError:
            assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start."
            time.sleep(0.2)
