"""Connects a generator written in Python to Rangefinder. It needs Python 3.8 and nothing else.

    import random
    import rangefinder as rf

    @rf.generator(wall_chance=(0.0, 0.6))
    def scatter(wall_chance=0.3):
        return [[random.random() < wall_chance for x in range(40)] for y in range(40)]

    @rf.metric
    def corner_is_wall(level):
        return level[0][0]

    rf.run()

Then `rangefinder era mine.py`, or `python3 mine.py LINK` with a server's link.
"""
from __future__ import annotations

import base64
import contextlib
import dis
import enum
import functools
import glob
import hashlib
import http.client
import importlib.util
import inspect
import io
import json
import math
import os
import random
import re
import select
import signal
import sys
import threading
import time
import traceback
import urllib.parse
from typing import Any, Callable, Dict, Iterable, Iterator, TypeVar

Json = Dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_OUTPUT = 8192
_DEEPEST_FIELD = 2
_DEEPEST_SCRIPT = 3
_RETRY_SECONDS = 1.0
_MOST_RESTORED = 1000
_MOST_REFILL_SECONDS = 1.0
_GLYPHS = ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

_functions: dict[str, Callable[..., Any]] = {}
_metrics: dict[str, Callable[[Any], Any]] = {}
_description: Json = {"parameters": [], "metrics": [], "tiles": [], "stages": []}
_variables: dict[str, tuple[Json, str]] = {}
_arguments: Json = {}
_wanted_stage: str | None = None


class _StageReached(BaseException):
    pass


class _TimedOut(BaseException):
    pass


class _Code:
    """The user's files: those that are loaded, and those that they could import later."""

    IMPORT = re.compile(r"(?:^|[:;])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+(.+))", re.MULTILINE)
    COMPUTED_IMPORT = re.compile(r"import_module|__import__|from_file_location|\brunpy\b|\bexec\(|^[ \t]+sys\.path\b",
                                 re.MULTILINE)
    PATH = re.compile(r"""["']([./]*\w[\w./-]*)""")
    INSTALLED = re.compile(r"[/\\](site|dist)-packages\b")

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}
        self.names: set[str] = set()
        self.computing: dict[str, str] = {}  # the text of each file that computes what to import
        self.checked: set[str] = set()

    def is_own(self, path: str) -> bool:
        return not path.startswith(os.path.dirname(os.__file__)) and not self.INSTALLED.search(path)

    def files_of(self, names: Iterable[str]) -> Iterator[str]:
        modules = filter(inspect.ismodule, map(sys.modules.get, names))
        paths = (object.__getattribute__(module, "__dict__").get("__file__") for module in modules)  # wakes no lazy one
        return (os.path.realpath(path) for path in paths if isinstance(path, str) and self.is_own(path))

    def note(self, key: str, content: bytes) -> None:
        self.digests[key] = hashlib.sha256(content).hexdigest()

    def read(self, path: str) -> bytes:
        with contextlib.suppress(OSError), open(path, "rb") as file:
            content = file.read()
            self.note(path, os.path.basename(path).encode() + content)
            return content
        return b""

    def add(self, path: str, depth: float = 0) -> None:
        """Adds a file with all that it imports, or a folder's scripts to some depth."""
        path = os.path.realpath(path)
        if path in self.digests or not self.is_own(path):
            return
        if os.path.isdir(path):
            for inner in glob.glob(os.path.join(glob.escape(path), "*")) if depth > 0 else []:
                if inner.endswith((".py", ".so", ".pyd")) or (os.path.isdir(inner) and not os.path.islink(inner)):
                    self.add(inner, depth - 1)
            return
        content = self.read(path)
        if path.endswith((".so", ".pyd")) or path == os.path.realpath(__file__):
            return
        text = content.decode(errors="replace")
        for origin, listed in self.IMPORT.findall(text):
            for name in [origin] if origin else re.findall(r"(?:^|,)\s*(\w+)", listed):
                self.add_module(name)
        if self.COMPUTED_IMPORT.search(text):
            self.computing[path] = text

    def add_module(self, name: str) -> None:
        if name in self.names or name in getattr(sys, "stdlib_module_names", ()) and name in sys.modules:
            return
        self.names.add(name)
        with contextlib.suppress(ImportError, ValueError):
            spec = importlib.util.find_spec(name)
            if spec is None:
                return
            for place in spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else []):
                self.add(place, math.inf)
                # An installed package lists its own files' hashes.
                for record in glob.glob(glob.escape(os.path.splitext(place)[0]) + "-*.dist-info/RECORD"):
                    with open(record, "rb") as lines:
                        self.note(record, b"".join(sorted(line for line in lines if b".py," in line)))

    def add_surroundings(self, folder: str, quoted: set[str]) -> None:
        """A computed import could load any script that is near, or in a place that the code names."""
        named = [os.path.join(base, text.lstrip("/")) for base in (folder, os.path.dirname(folder)) for text in quoted]
        for place in [folder, *sys.path, *named]:
            if place not in self.names and (os.path.isdir(place) or place.endswith(".py")):
                self.names.add(place)
                self.add(place, _DEEPEST_SCRIPT)
        for text in filter(str.isidentifier, (text.partition(".")[0] for text in quoted)):
            self.add_module(text)

    def add_all(self, functions: Iterable[Callable[..., Any]]) -> None:
        self.checked = set(sys.modules)
        for path in sorted(self.files_of(self.checked)):
            self.add(path)
        for path, text in sorted(self.computing.items()):
            self.add_surroundings(os.path.dirname(path), set(self.PATH.findall(text)))
        # A notebook's cells are in no file.
        for function in map(inspect.unwrap, functions):
            neighbours = getattr(function, "__globals__", {})
            for each in [function, *([] if os.path.isfile(neighbours.get("__file__", "")) else neighbours.values())]:
                if inspect.isfunction(each) and each.__module__ == function.__module__:
                    with contextlib.suppress(OSError):
                        self.note(each.__qualname__, inspect.getsource(each).encode())

    def fingerprint(self) -> str:
        """It changes if a module turns out to have been edited between the program's start and its import."""
        if len(sys.modules) != len(self.checked):
            for path in self.digests.keys() & self.files_of(set(sys.modules) - self.checked):
                self.read(path)
            self.checked = set(sys.modules)
        return hashlib.sha256("".join(sorted(self.digests.values())).encode()).hexdigest()


_code = _Code()


def _describe_parameter(name: str, limits: Any, default: Any) -> Json:
    if isinstance(default, bool):
        return {"name": name, "type": "bool", "default": default}
    if isinstance(default, str):
        return {"name": name, "type": "choice", "default": default, "choices": list(limits)}
    low, high = limits[:2]
    kind = "int" if all(isinstance(number, int) for number in (default, low, high)) else "float"
    return {"name": name, "type": kind, "default": default, "min": low, "max": high, "held": "held" in limits}


def generator(function: Any = None, /, **parameters: Any) -> Any:
    """Marks the generator. Each keyword names one of its arguments, whose default is the parameter's:
    `size=(8, 64)`, `size=(8, 64, "held")`, `mirrored=bool` or `style=["calm", "wild"]`.

    `random` and `numpy.random` are seeded for each sample, and an argument named `seed` is given the seed.
    """
    def mark(marked: Function) -> Function:
        arguments = inspect.signature(marked).parameters
        for name, limits in parameters.items():
            if name not in arguments or arguments[name].default is inspect.Parameter.empty:
                raise TypeError(f"{marked.__name__} needs an argument {name} with a default")
            _description["parameters"].append(_describe_parameter(name, limits, arguments[name].default))
        _functions["generator"] = marked
        return marked
    return mark(function) if function else mark


def metric(function: Any = None, /, *, low: float | None = None, high: float | None = None) -> Any:
    """Marks a function from the content to a number. None or NaN means undefined. Its docstring defines it."""
    def mark(marked: Function) -> Function:
        definition = inspect.getdoc(marked) or ""
        _description["metrics"].append({"name": marked.__name__, "help": definition, "min": low, "max": high})
        _metrics[marked.__name__] = marked
        return marked
    return mark(function) if function else mark


def visualiser(function: Function) -> Function:
    """Marks a function from the content to rows, text, a Pillow image, or a picture as the protocol has them."""
    _functions["visualiser"] = function
    return function


def tile(glyph: str, name: str = "", solid: bool = False, colour: str | None = None) -> None:
    _description["tiles"].append({"glyph": glyph, "name": name, "solid": solid, "colour": colour})


def stages(*names: str) -> None:
    _description["stages"] = list(names)


def stage(name: str, content: Any) -> None:
    """Says that a stage has ended. When someone is looking at that stage, the sample ends here."""
    if name == _wanted_stage:
        raise _StageReached(content)


def _rows_of(content: Any) -> list[str] | None:
    """A grid is a list of equal rows: of text, or of cells that are characters, booleans or small integers."""
    rows = content.tolist() if hasattr(content, "tolist") else content
    kinds = set(map(type, rows)) if isinstance(rows, (list, tuple)) else set()
    if not kinds or not all(issubclass(kind, (str, list, tuple)) for kind in kinds):
        return None
    try:
        texts = list(rows) if kinds == {str} else [
            "".join([_GLYPHS[cell if cell >= 0 else len(_GLYPHS)] if isinstance(cell, int) else cell for cell in row])
            for row in rows]
    except (IndexError, TypeError):
        return None
    is_grid = kinds == {str} or list(map(len, texts)) == list(map(len, rows))
    return texts if is_grid and (_description.get("content") == "grid" or len(set(map(len, texts))) == 1) else None


def _picture_of(value: Any) -> Json:
    if hasattr(value, "convert") and hasattr(value, "tobytes"):
        pixels = base64.b64encode(value.convert("RGBA").tobytes()).decode()
        return {"kind": "image", "width": value.width, "height": value.height, "pixels": pixels}
    if isinstance(value, dict) and "kind" in value:
        return value
    rows = _rows_of(value)
    return {"kind": "grid", "rows": rows} if rows else {"kind": "text", "text": str(value)[:_MOST_OUTPUT]}


def _place_of(function: Callable[..., Any]) -> str:
    code = inspect.unwrap(function).__code__
    return f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}"


def _is_variable(value: Any) -> bool:
    if isinstance(value, enum.Enum):
        return value in list(type(value))
    return type(value) in (bool, int, float) and abs(value) < 2 ** 53


def _describe_variable(name: str, value: Any) -> Json:
    if isinstance(value, enum.Enum):
        choices = [each.name for each in type(value)]
        return {"name": name, "type": "choice", "default": choices.index(value.name), "choices": choices}
    return {"name": name, "type": type(value).__name__, "default": float(value), "loose": True}


def _find_variables() -> None:
    """The unannotated numbers and flags: the generator's arguments, its module's globals, and their fields."""
    function = inspect.unwrap(_functions["generator"])
    taken = {each["name"] for each in _description["parameters"]} | ({"seed"} if _description["takes_seed"] else set())

    def look_in(holder: Json, prefix: str) -> None:
        for key, value in holder.items():
            name = f"{prefix}{key}"
            if not isinstance(key, str) or not key.isidentifier() or key.startswith("__") or name in taken:
                continue
            if _is_variable(value):
                _variables.setdefault(name, (holder, key))
            elif name.count(".") < _DEEPEST_FIELD and isinstance(value, dict):
                look_in(value, name + ".")
            elif name.count(".") < _DEEPEST_FIELD and type(value).__module__ in (function.__module__, "types"):
                look_in(getattr(value, "__dict__", {}), name + ".")

    _arguments.update({name: each.default for name, each in inspect.signature(function).parameters.items()
                       if name not in taken and each.kind is not each.POSITIONAL_ONLY and _is_variable(each.default)})
    look_in(_arguments, "")
    look_in(function.__globals__, "")
    functions = [each for each in function.__globals__.values() if inspect.isfunction(each)]
    written = {step.argval for each in functions if each.__globals__ is function.__globals__
               for step in dis.get_instructions(each) if step.opname == "STORE_GLOBAL"}
    _description["written"] = sorted(written)
    _description["variables"] = [
        _describe_variable(name, holder[key]) for name, (holder, key) in _variables.items() if name not in written]
    _description["in_editor"] = not hasattr(os, "fork") or "bpy" in sys.modules


def _generate(seed: int, settings: Json) -> Any:
    function = _functions["generator"]
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)
    try:
        content = function(**_arguments, **settings, **({"seed": seed} if _description["takes_seed"] else {}))
    except _StageReached as reached:
        return reached.args[0]
    if _wanted_stage or content is None:
        ending = f'without reaching the stage "{_wanted_stage}"' if _wanted_stage else "by returning None"
        raise ValueError(f"{_place_of(function)}: {function.__name__} ended {ending}")
    return content


def _measure(function: Callable[[Any], Any], content: Any) -> float | None:
    value = function(content)
    if value is not None and not hasattr(value, "__float__"):
        raise TypeError(f"{_place_of(function)}: this metric returned a {type(value).__name__}, not a number")
    return float(value) if value is not None and math.isfinite(value) else None


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[:max(0, _MOST_OUTPUT - self.tell())])
        return len(text)


def _raise_timeout(*_: Any) -> None:
    raise _TimedOut()


def _alarm() -> Callable[[float], Any]:
    """Gives a function that sets the time limit, which 0 lifts."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return lambda seconds: None
    signal.signal(signal.SIGALRM, _raise_timeout)
    return functools.partial(signal.setitimer, signal.ITIMER_REAL)


def _explain(problem: BaseException, timeout: float) -> Json:
    frames = [frame for frame in traceback.extract_tb(problem.__traceback__) if frame.filename != __file__]
    own = [frame for frame in frames if not frame.filename.startswith((sys.prefix, sys.base_prefix))] or frames
    place = f"{os.path.basename(own[-1].filename)}:{own[-1].lineno}: " if own else ""
    if isinstance(problem, _TimedOut):
        return {"error": f"{place}timed out after {timeout:g} s", "timed_out": True}
    return {"error": f"{place}{type(problem).__name__}: {problem}" if own else str(problem)}


def _draw(content: Any, timeout: float) -> Json:
    try:
        return {"picture": _picture_of(_functions.get("visualiser", lambda same: same)(content))}
    except Exception as problem:
        return {"picture_error": _explain(problem, timeout)["error"]}


def _holds_numbers(grid: Any) -> bool:
    """Nothing says whether 1 is a wall, as it does of # and of True."""
    cell = grid[0][0]
    return type(cell.item() if hasattr(cell, "item") else cell) is int


def _make_row(seed: int, settings: Json, wants_picture: bool, timeout: float, alarm: Callable[[float], Any]) -> Json:
    output, usual_output = _Output(), sys.stdout
    sys.stdout = output
    try:
        alarm(timeout)
        content = _generate(seed, settings)
        row: Json = {"rows": _rows_of(content)} if _description.get("content") != "other" else {}
        if row.get("rows") and row["rows"][0] and "content" not in _description:
            _description["numbered"] = _holds_numbers(content)
        row["metrics"] = {name: _measure(function, content) for name, function in _metrics.items()}
        if wants_picture and ("visualiser" in _functions or not row.get("rows")):
            row.update(_draw(content, timeout))
        alarm(0)
    except (Exception, _TimedOut) as problem:
        alarm(0)
        row = _explain(problem, timeout)
    finally:
        sys.stdout = usual_output
    return {**row, "output": output.getvalue()} if output.tell() else row


def _make_row_with(values: Json, watched: Iterable[str], *row_arguments: Any) -> Json:
    """Sets variables for one row. The watched ones are put back, and the row says which the generator changed."""
    before: Json = {name: _variables[name][0].get(_variables[name][1]) for name in watched}
    for name, value in values.items():
        holder, key = _variables[name]
        kind = type(before[name])
        holder[key] = list(kind)[int(value)] if issubclass(kind, enum.Enum) else value if value % 1 else kind(value)
    began = time.process_time()
    row: Json = {**_make_row(*row_arguments), "seconds": time.process_time() - began, "moved": {}}
    for name, value in before.items():
        holder, key = _variables[name]
        if name not in values and holder.get(key) != value:
            row["moved"][name] = True
        holder[key] = value
    return row


def _work_in_a_child(work: Json) -> Json:
    """Whatever a probe does to its process, this one goes on as it was."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with open(writing, "w") as pipe:
                json.dump(_work_here({**work, "shift": math.inf}), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        is_in_time = bool(select.select([pipe], [], [], work["timeout"])[0])
        text = pipe.read() if is_in_time else ""
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with contextlib.suppress(ValueError):
        return dict(json.loads(text))
    crashed = {"error": "ended its process", "crashed": True}
    hung = {"error": f"timed out after {work['timeout']:g} s", "timed_out": True}
    return {"ticket": work["ticket"], "rows": [crashed if is_in_time else hung] * len(work["rows"])}


def _work_on(work: Json) -> Json:
    return _work_in_a_child(work) if work.get("probe") and not _description["in_editor"] else _work_here(work)


def _work_here(work: Json) -> Json:
    global _wanted_stage
    _wanted_stage = work["stage"]
    floats = {each["name"] for each in _description["parameters"] if each["type"] == "float"}
    alarm = _alarm()
    began = time.perf_counter()
    rows: list[Json] = []
    for wanted in work["rows"]:
        settings = {name: float(value) if name in floats else value for name, value in wanted["settings"].items()}
        order = (wanted["seed"], settings, len(rows) < work["pictures"] or "probe" in work, work["timeout"], alarm)
        watched = _variables if "probe" in work else wanted["variables"]
        rows.append(_make_row_with(wanted["variables"], watched, *order) if watched else _make_row(*order))
        if time.perf_counter() - began > work["shift"]:
            break
    seconds = time.perf_counter() - began
    return {"ticket": work["ticket"], "rows": rows, "seconds": seconds, "fingerprint": _code.fingerprint()}


@contextlib.contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """Puts back the module's written globals and small collections, unless they would be slow to fill again."""
    scope = inspect.unwrap(_functions["generator"]).__globals__
    values = {name: scope[name] for name in _description["written"] if name in scope}
    collections = [(each, each.copy()) for name, each in scope.items()
                   if type(each) in (dict, list, set) and len(each) < _MOST_RESTORED and not name.startswith("__")]
    began = time.perf_counter()
    yield
    if time.perf_counter() - began < _MOST_REFILL_SECONDS:
        scope.update(values)
        for collection, saved in collections:
            collection.clear()
            (collection.extend if isinstance(collection, list) else collection.update)(saved)


def _introduce() -> Json:
    """What the generator makes is learned from its first sample that works."""
    if "generator" not in _functions:
        sys.exit("Mark a function with @rangefinder.generator before calling run().")
    declared = {each["name"] for each in _description["parameters"]}
    _description["takes_seed"] = "seed" in inspect.signature(_functions["generator"]).parameters.keys() - declared
    _find_variables()
    with _leaving_no_trace():
        for seed in range(1, 4):
            row = _make_row(seed, {}, False, 30, _alarm())
            if "error" not in row or row.get("timed_out"):
                break
    _description["content"] = "grid" if row.get("rows") or ("error" in row and not _metrics) else "other"
    example = ["".join(sorted(set("".join(row.get("rows") or "."))))]
    _code.add_all({**_metrics, **_functions}.values())
    return {"description": {**_description, "example": example}, "fingerprint": _code.fingerprint()}


def _serve_pipe(hello: Json) -> None:
    print(f"\nrangefinder:{json.dumps(hello)}", flush=True)
    for line in sys.stdin:
        print(f"\nrangefinder:{json.dumps(_work_on(json.loads(line)))}", flush=True)


def _serve_link(hello: Json, link: str, name: str) -> None:
    address = urllib.parse.urlsplit(link)
    token = urllib.parse.unquote(address.fragment.partition("token=")[2]) or os.environ.get("RANGEFINDER_TOKEN", "")
    kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    connection = kind(address.netloc, timeout=60)
    path = f"{address.path.rstrip('/')}/api/programs/{urllib.parse.quote(name, safe='')}"

    def call(method: str, ending: str, body: Json) -> Json:
        connection.request(method, path + ending, json.dumps(body).encode(), {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        text = response.read()
        if response.status >= 500 or (response.status == 404 and ending):
            raise ConnectionError(f"it answered {response.status}")
        if response.status != 200:
            sys.exit(f"Rangefinder refused: {text.decode(errors='replace')}")
        return dict(json.loads(text))

    has_complained = False
    while True:
        try:
            program = {"program": call("PUT", "", {**hello, "fingerprint": _code.fingerprint()})["program"]}
            print(f"Connected. {name} is in Rangefinder's library for as long as this runs.", file=sys.stderr)
            has_complained = False
            work: Json = {}
            while True:
                work = call("POST", "/work", {**program, **(_work_on(work) if work else {})})
        except (OSError, http.client.HTTPException) as problem:
            if not has_complained:
                print(f"Cannot reach Rangefinder ({problem}). Still trying.", file=sys.stderr)
            has_complained = True
            connection.close()
            time.sleep(_RETRY_SECONDS)


def run(link: str | None = None, name: str | None = None) -> None:
    """Makes samples until it is stopped. The link defaults to the first argument, or to RANGEFINDER_LINK."""
    if os.environ.get("RANGEFINDER_PIPE"):
        return _serve_pipe(_introduce())
    link = link or next((word for word in sys.argv[1:] if "://" in word), os.environ.get("RANGEFINDER_LINK"))
    if not link:
        sys.exit(f"Give the server's link: python3 {sys.argv[0]} 'http://127.0.0.1:7411/#token=...'")
    with contextlib.suppress(KeyboardInterrupt):
        _serve_link(_introduce(), link, name or os.path.basename(sys.argv[0]))
