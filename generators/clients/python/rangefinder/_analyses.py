"""Each analysis that a server declares, as a function."""
from __future__ import annotations

import contextlib
import enum
import functools
import inspect
import keyword
import os
import sys
import time
from pathlib import Path
from typing import Any, Iterable, Mapping

from . import Error, Json, _files, _local, _Server
from ._lending import Generator, Loan, name_of
from ._result import Result, records_of

_QUIET_SECONDS = 1


def _as_json(value: Any) -> Any:
    """Unlike content, an option keeps every digit of a 64-bit seed."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, range) and value.step == 1 and value:
        return [f"{value[0]}..{value[-1]}"]
    if hasattr(value, "tolist"):
        return _as_json(value.tolist())
    if isinstance(value, Mapping):
        return {str(name): _as_json(each) for name, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_as_json(each) for each in value]
    return str(value) if isinstance(value, int) and abs(value) >= 2 ** 53 else value


def _wait_for(job: Json, server: _Server, loans: list[Loan]) -> Json:
    began, shown = time.monotonic(), ""
    try:
        while job["state"] in ("queued", "running"):
            job = server.call("GET", f"jobs/{job['id']}?wait=0.5")
            for loan in loans:
                loan.replace_the_dead()
            if time.monotonic() - began > _QUIET_SECONDS and (sys.stderr.isatty() or "ipykernel" in sys.modules):
                shown = f"{job['kind']}: {job['done']:,} of {job['total']:,} samples".ljust(len(shown))
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
        return job
    except KeyboardInterrupt:
        with contextlib.suppress(Error):
            server.call("POST", f"jobs/{job['id']}/cancel", {})
        raise
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def _cause_of(job: Json, server: _Server, generators: list[Generator]) -> BaseException | None:
    """The exception that failed the first row. A row that hung or crashed is not made again."""
    try:
        for row in server.call("POST", f"jobs/{job['id']}/rows", {"limit": 1, "pictures": False})["rows"]:
            if len(generators) == 1 and "error" in row and "timed out" not in row["error"]:
                generators[0].make(row, job["options"].get("stage"))
    except Error:
        pass
    except (Exception, SystemExit) as problem:
        return problem
    return None


def _generators_among(sources: tuple[Any, ...], options: Json) -> dict[Any, Generator]:
    """The functions in the option "metrics" go to each of them, and leave their names there."""
    if not sources or not all(callable(each) or isinstance(each, (str, os.PathLike)) for each in sources):
        raise TypeError("Each source is a function, a name or a path. Save levels or a DataFrame to files first.")
    listed = [options["metrics"]] if callable(options.get("metrics")) else options.get("metrics") or []
    metrics = [each for each in listed if callable(each)]
    if metrics and not all(map(callable, sources)):
        raise TypeError("A metric in Python needs a generator in Python.")
    if len(set(map(name_of, metrics))) < len(metrics):
        raise ValueError("Two metrics have the same name. Define each with def, or set its __name__.")
    if metrics:
        options["metrics"] = [name_of(each) if callable(each) else each for each in listed]
    functions = list(dict.fromkeys(filter(callable, sources)))
    names = [name_of(each) for each in functions]
    return {each: Generator(each, f"{name}-{place + 1}" if names.count(name) > 1 else name, metrics)
            for place, (each, name) in enumerate(zip(functions, names))}


def _run(kind: str, *sources: Any, server: str | None = None, workers: int | None = None, **options: Any) -> Result:
    connection = _Server(server or _local.link())
    generators = _generators_among(sources, options)
    with contextlib.ExitStack() as stack:
        loans = {function: stack.enter_context(contextlib.closing(Loan(generator, connection, workers)))
                 for function, generator in generators.items()}
        names = [loans[each].source if callable(each) else _name_of_source(each, connection, workers, stack)
                 for each in sources]
        given = _as_json({name.rstrip("_"): value for name, value in options.items() if value is not None})
        job = connection.call("POST", "jobs", {**given, "kind": kind, "sources": names})
        job = _wait_for(job, connection, list(loans.values()))
    if job["state"] != "done":
        cause = _cause_of(job, connection, list(generators.values()))
        raise Error(job.get("error") or f"The job was {job['state']}.") from cause
    return Result(job, connection.link, functools.partial(_run, "era", sources[0], server=server, workers=workers),
                  generators.get(sources[0]))


def _name_of_source(source: Any, server: _Server, workers: int | None, stack: contextlib.ExitStack) -> str:
    path = Path(source)
    is_bundled = isinstance(source, str) and path.is_dir() and any(
        each["name"] == source for each in server.call("GET", "sources")["bundled"])
    if path.exists() and not is_bundled:
        return _files.source_of(path, server, workers, stack)
    if not isinstance(source, str) or os.sep in source:
        raise FileNotFoundError(f"There is no file {source}")
    return source


def evaluate(source: Any, rows: Any, **options: Any) -> Any:
    """Gives a DataFrame of exactly these rows, each a seed and any parameters: a list of dicts, or a DataFrame."""
    design = records_of(rows) if hasattr(rows, "notna") else rows
    known = [{name: value for name, value in row.items() if value is not None} for row in design]
    table = _run("era", source, design=known, **options).table
    return table.set_index(rows.index) if hasattr(rows, "notna") and len(table) == len(rows) else table


@functools.lru_cache(maxsize=None)
def _declarations() -> Json:
    return _Server(_local.link()).call("GET", "analyses")


def find(name: str) -> Any:
    """Without the program here, the server of the call says whether there is such an analysis."""
    if name in ("evaluate", "Result"):
        return evaluate if name == "evaluate" else Result

    def analysis(*sources: Any, **options: Any) -> Result:
        return _run(name, *sources, **options)

    analysis.__name__ = analysis.__qualname__ = name
    if not _local.program():
        return analysis
    declared = _declarations().get(name)
    if not declared:
        raise AttributeError(f"Rangefinder has no analysis {name}. It has {', '.join(_declarations())}.")
    options = declared["options"]["properties"]
    analysis.__doc__ = "\n".join([declared["summary"], declared["reading"], "",
                                  *(f"{option}: {about['description']}" for option, about in options.items())])
    keywords = [inspect.Parameter(option + "_" * keyword.iskeyword(option), inspect.Parameter.KEYWORD_ONLY,
                                  default=None) for option in ["server", "workers", *options]]
    vars(analysis)["__signature__"] = inspect.Signature(
        [inspect.Parameter("sources", inspect.Parameter.VAR_POSITIONAL), *keywords])
    return analysis
