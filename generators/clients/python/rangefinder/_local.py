"""The server that a session starts for itself."""
from __future__ import annotations

import os
import secrets
import shutil
import subprocess
import threading

from . import Error

# The shell outlives this process by a moment, however that ends, to stop the server and delete what it stored.
_SUPERVISOR = """data=$(mktemp -d) || exit
"$0" serve --port 0 --data "$data" </dev/null & server=$!
exec >/dev/null 2>&1
read -r _
kill $server; wait $server; rm -rf "$data"
"""

_lock = threading.Lock()
_started: list[tuple[subprocess.Popen[str], str]] = []


def program() -> str | None:
    return shutil.which("rangefinder")


def link() -> str:
    with _lock:
        if not _started:
            _started.append(_start())
        return _started[0][1]


def _start() -> tuple[subprocess.Popen[str], str]:
    path = program()
    if not path:
        raise Error("The program rangefinder is not on PATH. Put it there, or give server= a server's link.")
    # It has a session of its own, so that an interrupt cancels a job and does not end the server.
    process = subprocess.Popen(["sh", "-c", _SUPERVISOR, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               stderr=subprocess.STDOUT, text=True, start_new_session=True,
                               env={**os.environ, "RANGEFINDER_TOKEN": secrets.token_hex(16)})
    said = ""
    for line in process.stdout or []:
        for word in line.split():
            if "#token=" in word:
                return process, word
        said += line
    process.communicate()
    raise Error(f"Rangefinder did not start. {said}")
