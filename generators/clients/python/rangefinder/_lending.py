"""Making a function's rows for a server, for as long as one call lasts."""
from __future__ import annotations

import contextlib
import copy
import functools
import http.client
import inspect
import os
import random
import secrets
import signal
import sys
import threading
import urllib.parse
import warnings
from typing import Any, Callable, Iterator, Sequence

import rangefinder as client

from . import Error, Json, _Server

# The client's module holds one generator at a time.
_lock = threading.RLock()


def _can_fork() -> bool:
    """A graphics card's context, and these libraries' threads, do not survive it."""
    has_card = "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized()
    return sys.platform == "linux" and not has_card and not sys.modules.keys() & {"tensorflow", "jax", "cupy"}


@contextlib.contextmanager
def _keeping_the_callers_state() -> Iterator[None]:
    """Samples seed the global random numbers, and set an alarm."""
    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        if "numpy" in sys.modules:
            stack.callback(sys.modules["numpy"].random.set_state, sys.modules["numpy"].random.get_state())
        if "torch" in sys.modules:
            stack.callback(sys.modules["torch"].set_rng_state, sys.modules["torch"].get_rng_state())
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            stack.callback(signal.setitimer, signal.ITIMER_REAL, *signal.getitimer(signal.ITIMER_REAL))
            stack.callback(signal.signal, signal.SIGALRM, signal.getsignal(signal.SIGALRM) or signal.SIG_DFL)
        yield


def _as_function(given: Callable[..., Any]) -> Callable[..., Any]:
    """A partial or a callable object has no code of its own to look into. What a partial fixes is no parameter."""
    if inspect.isfunction(inspect.unwrap(given)) or inspect.ismethod(given):
        return given

    def function(**arguments: Any) -> Any:
        return given(**arguments)

    marked = given.func if isinstance(given, functools.partial) else given.__call__  # type: ignore[operator]
    fixed = given.keywords if isinstance(given, functools.partial) else {}
    vars(function).update(
        __signature__=inspect.signature(given), rangefinder_batch_size=getattr(marked, "rangefinder_batch_size", 0),
        rangefinder_parameters=[
            each for each in getattr(marked, "rangefinder_parameters", []) if each["name"] not in fixed])
    return function


class Generator:
    """A function, with the metrics that it had when it was given."""

    def __init__(self, function: Callable[..., Any], name: str, metrics: Sequence[Callable[[Any], Any]]) -> None:
        self.function, self.name = _as_function(function), name
        self.metrics = {**client._metrics, **{name_of(each): each for each in metrics}}

    @contextlib.contextmanager
    def chosen(self) -> Iterator[None]:
        with _lock, _keeping_the_callers_state():
            marked = client._metrics, client._functions
            client._metrics, client._functions = self.metrics, dict(client._functions)
            try:
                client._choose(self.function)
                yield
            finally:
                client._metrics, client._functions = marked

    def make(self, row: Json, stage: str | None) -> Any:
        """One of a job's rows, made here, so that an exception has its whole traceback."""
        with self.chosen():
            client._wanted_stage = stage
            given = row["parameters"]
            settings = {name: given.get(f"{name}_setting", given.get(name)) for name in client._default_settings()}
            content = client._generate({"seed": row["seed"], "settings": settings})
            for metric in self.metrics.values() if "error" in row else []:
                metric(content)
            return content


def name_of(function: Callable[..., Any]) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__)).strip("<>")


class Loan:
    """Copies of this process are made for each call, so they see its variables as they are now, and share its model."""

    def __init__(self, generator: Generator, server: _Server, workers: int | None) -> None:
        self.generator, self.link = generator, server.link
        self.route = f"programs/{urllib.parse.quote(generator.name, safe='')}"
        # What a function makes may depend on any variable of the session, so no rows are taken from the store.
        self.fingerprint = secrets.token_hex(16)
        with generator.chosen():
            description = copy.deepcopy(client._describe())
        saved = server.call("PUT", self.route, {"description": description, "fingerprint": self.fingerprint})
        self.source, self.program = f"{saved['name']}@{saved['version']}", saved["program"]
        self.children: list[int] = []
        self.is_over = False
        if _can_fork():
            self.children = [self._fork() for _ in range(workers or len(os.sched_getaffinity(0)))]
        else:
            threading.Thread(target=self._serve, args=(self._work_in_turn,), daemon=True).start()

    def _serve(self, work_on: Callable[[Json], Json], is_wanted: Callable[[], bool] = lambda: True) -> None:
        server = _Server(self.link)
        answer: Json = {}
        with contextlib.suppress(Error, OSError, http.client.HTTPException):
            while not self.is_over and is_wanted():
                work = server.call("POST", f"{self.route}/work", {**answer, "program": self.program})
                answer = {**work_on(work), "fingerprint": self.fingerprint} if work and not self.is_over else {}

    def _work_in_turn(self, work: Json) -> Json:
        with self.generator.chosen():
            return client._work_here(work)

    def _fork(self) -> int:
        parent = os.getpid()
        with self.generator.chosen(), warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of threads, which every notebook has
            child = os.fork()
            if child != 0:
                return child
            try:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                if "torch" in sys.modules:
                    sys.modules["torch"].set_num_threads(1)
                self._serve(client._work_on, lambda: os.getppid() == parent)
            finally:
                os._exit(0)

    def replace_the_dead(self) -> None:
        self.children = [self._fork() if os.waitpid(child, os.WNOHANG)[0] else child for child in self.children]

    def close(self) -> None:
        self.is_over = True
        for child in self.children:
            os.kill(child, signal.SIGKILL)
        for child in self.children:
            os.waitpid(child, 0)
