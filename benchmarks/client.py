"""The least LSP client that can time a server. It decodes JSON and nothing more."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

from mlir_analysis.syntax.buffer import Buffer, Span, TextEdit

LENS = [sys.executable, "-m", "mlir_lens"]
URI = "file:///benchmark.mlir"
_CAPABILITIES = {
    "textDocument": {"codeAction": {"dataSupport": True, "resolveSupport": {"properties": ["edit"]}}},
    "experimental": {"commands": {"commands": ["mlirLens.promote", "mlirLens.run", "mlirLens.compareDumps"]}},
}


def at(line, character):
    return {"line": line, "character": character}


def timed(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def window(row):
    return {"start": at(max(0, row - 30), 0), "end": at(row + 30, 0)}


def settle(client, row=0):
    """Our server answers for inlay hints only once its background work is done."""
    client.ask("inlayHint", range=window(row))


class Client:
    def __init__(self, command):
        began = time.perf_counter()
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._id = self._version = 0
        reply = self.request("initialize", {"processId": None, "rootUri": None, "capabilities": _CAPABILITIES})
        self._wants_whole_text = reply["capabilities"]["textDocumentSync"]["change"] == 1
        self.start_up = time.perf_counter() - began
        self._send({"method": "initialized", "params": {}})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._process.kill()
        self._process.communicate()

    def open(self, text):
        self._version += 1
        self._buffer = Buffer(text)
        document = {"uri": URI, "languageId": "mlir", "version": self._version, "text": text}
        self._send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def close(self):
        self._send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": URI}}})

    def replace(self, start, end, text):
        self._version += 1
        change = {"range": {"start": at(*start), "end": at(*end)}, "text": text}
        if self._wants_whole_text:
            self._buffer.replace(TextEdit(Span(start, end), text))
            change = {"text": self._buffer.text}
        params = {"textDocument": {"uri": URI, "version": self._version}, "contentChanges": [change]}
        self._send({"method": "textDocument/didChange", "params": params})

    def diagnostics(self):
        """Waits for the next publication of the latest version."""
        while True:
            message = self._receive()
            if (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"].get("version") == self._version
            ):
                return message["params"]["diagnostics"]

    def ask(self, feature, **params):
        return self.request(f"textDocument/{feature}", {"textDocument": {"uri": URI}, **params})

    def request(self, method, params):
        self._id += 1
        self._send({"id": self._id, "method": method, "params": params})
        while (message := self._receive()).get("id") != self._id or "method" in message:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']['message']}")
        return message["result"]

    def longest_wait_during(self, method, params):
        """Sends a request, and then trivial ones until it is answered. The slowest of those, in seconds."""
        self._send({"id": "slow", "method": method, "params": params})
        trivial = {"textDocument": {"uri": "file:///not-open.mlir"}, "position": at(0, 0)}
        longest, reply = 0, None
        while not reply:
            self._send({"id": "trivial", "method": "textDocument/definition", "params": trivial})
            while (message := self._receive()).get("id") != "trivial":
                reply = message if message.get("id") == "slow" else reply
            longest = max(longest, time.perf_counter() - self.sent_at)
            time.sleep(0.002)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return longest

    def megabytes(self, field="VmHWM"):
        """Peak memory, or with `VmRSS` the present. Linux only."""
        return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[1]) / 1024

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.sent_at = time.perf_counter()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self):
        length = 0
        while header := self._process.stdout.readline().strip():
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
        message = json.loads(self._process.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published_at = time.perf_counter()
        return message
