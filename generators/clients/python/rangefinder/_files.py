"""Files and folders as a server's sources."""
from __future__ import annotations

import base64
import contextlib
import os
import subprocess
from pathlib import Path

from . import Error, _local, _Server

_WRONG_USAGE = 2


def _connect(path: Path, server: _Server, workers: int | None, stack: contextlib.ExitStack) -> bool:
    """Gives false if it is not a program, which only `connect` can tell."""
    program = _local.program()
    if not program or path.is_dir():
        return False
    words = [program, "connect", str(path.absolute()), "--name", path.name, "--server", server.link.partition("#")[0]]
    token = server.headers["Authorization"].partition(" ")[2]
    process = stack.enter_context(subprocess.Popen(
        [*words, *(["--workers", str(workers)] if workers else [])], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE,
        text=True, errors="replace", env={**os.environ, "RANGEFINDER_TOKEN": token}))
    stack.callback(process.terminate)
    said = ""
    for line in process.stderr or []:
        if line.startswith("Connected."):
            return True
        said += line
    if process.wait() != _WRONG_USAGE:
        raise Error(said.strip())
    return False


def source_of(path: Path, server: _Server, workers: int | None, stack: contextlib.ExitStack) -> str:
    """A program is lent until the stack ends. Anything else is uploaded."""
    if _connect(path, server, workers, stack):
        return path.name
    root = path if path.is_dir() else path.parent
    listed = sorted(path.rglob("*")) if path.is_dir() else [path]
    names = [each.relative_to(root) for each in listed if each.is_file()]
    files = [{"name": name.as_posix(), "base64": base64.b64encode((root / name).read_bytes()).decode()}
             for name in names if not any(part.startswith(".") for part in name.parts)]
    return str(server.call("POST", "uploads", {"files": files})["source"])
