"""Works headless Firefox through Marionette, the protocol built into it, so it needs no driver."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 120
PREFERENCES = {
    "marionette.port": 0,  # any free port, which Firefox then names in its profile
    "network.dns.disabled": True,  # so that it can't call home
    "ui.prefersReducedMotion": 1,
}
NEXT_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # its greeting
        self.command("NewSession")

    def receive(self):
        """A message is its length, a colon, and that many bytes of JSON."""
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox closed the connection"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def command(self, name, **parameters):
        request, number = 0, 1  # one number will do, as each command waits for its answer
        message = json.dumps([request, number, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result

    def visit(self, page):
        self.command("SetWindowRect", width=1280, height=800)
        self.command("Navigate", url=page.as_uri())
        self.drawn()

    def drawn(self):
        self.command("ExecuteAsyncScript", script=NEXT_FRAMES, args=[])

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)["value"]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ["keyDown", "keyUp"]]
        self.command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])
        self.drawn()

    def click(self, selector):
        found = self.command("FindElement", using="css selector", value=selector)
        [element] = found["value"].values()
        self.command("ElementClick", id=element)
        self.drawn()


def wait_for_port(process, profile):
    note = profile / "MarionetteActivePort"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (note.exists() and note.read_text()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(note.read_text())


@contextmanager
def running(program, profile):
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env={**os.environ, "HOME": str(profile)}) as process:
        try:
            address = "127.0.0.1", wait_for_port(process, profile)
            connection = socket.create_connection(address, PATIENCE_SECONDS)
            with connection, connection.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
