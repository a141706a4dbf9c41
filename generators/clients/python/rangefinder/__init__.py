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

This file works alone. Installed as a package, it also has every analysis as a function: `rf.era(scatter).plot()`.
"""
from __future__ import annotations

import base64
import contextlib
import dataclasses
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
import zlib
from typing import Any, Callable, Dict, Iterable, Iterator, TypeVar

Json = Dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_OUTPUT = 8192
_DEEPEST_FIELD = 2
_DEEPEST_SCRIPT = 3
_RETRY_SECONDS = 1.0
_MOST_RESTORED = 1000
_MOST_REFILL_SECONDS = 1.0
_MOST_EXAMPLES = 200
_MOST_EXAMPLE_BYTES = 1 << 20
_GLYPHS = ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_GLYPH_BYTES = _GLYPHS.encode().ljust(256, b"\xff")
_PICTURE_MEMBERS = {"grid": "rows", "text": "text", "image": "pixels", "shapes": "shapes"}

_functions: dict[str, Callable[..., Any]] = {}
_metrics: dict[str, Callable[[Any], Any]] = {}
_description: Json = {"parameters": [], "metrics": [], "tiles": [], "stages": []}
_variables: dict[str, tuple[Json, str]] = {}
_arguments: Json = {}
_wanted_stage: str | None = None
_content_kind: str | None = None  # as the server reads it, once it has said
_batch_size = 0


class _StageReached(BaseException):
    pass


class _TimedOut(BaseException):
    pass


class _Unsendable(TypeError):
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


def uniform(length: int, low: Any = -1.0, high: Any = 1.0) -> Json:
    """A vector parameter. Each bound is a number, or has one for each place."""
    return {"type": "vector", "length": length, "min": _plain(low), "max": _plain(high)}


def normal(length: int, mean: Any = 0.0, sd: Any = 1.0) -> Json:
    """A vector parameter with a normal prior, such as a network's latent code."""
    return {"type": "vector", "length": length, "mean": _plain(mean), "sd": _plain(sd)}


def _describe_parameter(name: str, limits: Any, default: Any) -> Json:
    if isinstance(limits, (list, tuple)) and limits and isinstance(limits[0], (list, tuple)):
        limits = uniform(len(limits), *zip(*limits))
    if isinstance(limits, dict):
        return {"name": name, **limits, "default": None if default is inspect.Parameter.empty else _plain(default)}
    if default is inspect.Parameter.empty:
        raise TypeError(f"The argument {name} needs a default")
    if isinstance(default, bool):
        return {"name": name, "type": "bool", "default": default}
    if isinstance(default, str):
        return {"name": name, "type": "choice", "default": default, "choices": list(limits)}
    low, high = limits[:2]
    kind = "int" if all(isinstance(number, int) for number in (default, low, high)) else "float"
    return {"name": name, "type": kind, "default": default, "min": low, "max": high, "held": "held" in limits}


def generator(function: Any = None, /, **parameters: Any) -> Any:
    """Marks the generator. Each keyword names one of its arguments, whose default is the parameter's:
    `size=(8, 64)`, `size=(8, 64, "held")`, `mirrored=bool`, `style=["calm", "wild"]` or `z=normal(32)`.

    `random`, `numpy.random` and `torch` are seeded for each sample, and an argument named `seed` is given the seed.
    """
    def mark(marked: Function) -> Function:
        arguments = inspect.signature(marked).parameters
        for name in parameters.keys() - arguments.keys():
            raise TypeError(f"{marked.__name__} needs an argument {name} with a default")
        vars(marked)["rangefinder_parameters"] = [
            _describe_parameter(name, limits, arguments[name].default) for name, limits in parameters.items()]
        _functions["generator"] = marked
        return marked
    return mark(function) if function else mark


def batched(size: int = 64) -> Callable[[Function], Function]:
    """Has the generator make up to so many samples in one call. `seed` and each parameter then hold a value for each,
    and it returns as many samples. A sample must follow from its own values alone."""
    def mark(marked: Function) -> Function:
        vars(marked)["rangefinder_batch_size"] = size
        return marked
    return mark


def metric(function: Any = None, /, *, low: float | None = None, high: float | None = None) -> Any:
    """Marks a function from the content to a number, a category's text, or a dict of several. None or NaN means
    undefined. Its docstring defines it."""
    def mark(marked: Function) -> Function:
        vars(marked)["rangefinder_bounds"] = {"min": low, "max": high}
        _metrics[marked.__name__] = marked
        return marked
    return mark(function) if function else mark


def visualiser(function: Function) -> Function:
    """Marks a function from the content to rows, text, a Pillow image, or a picture as the protocol has them."""
    _functions["visualiser"] = function
    return function


def tile(glyph: str, name: str = "", solid: bool = False, colour: str | None = None) -> None:
    _description["tiles"] = [each for each in _description["tiles"] if each["glyph"] != glyph]
    _description["tiles"].append({"glyph": glyph, "name": name, "solid": solid, "colour": colour})


def require(*conditions: str) -> None:
    """Says what must hold of every sample, for `check`: `require("solvable = 1")`."""
    _description["requirements"] = list(dict.fromkeys([*_description.get("requirements", []), *conditions]))


def stages(*names: str) -> None:
    _description["stages"] = list(names)


def stage(name: str, content: Any) -> None:
    """Says that a stage has ended. When someone is looking at that stage, the sample ends here."""
    if name == _wanted_stage:
        raise _StageReached(content)


def _rows_of(content: Any) -> list[str] | None:
    """The quick way to send a grid: equal rows of text, or of cells that are characters, booleans or small integers."""
    if getattr(content, "ndim", 0) == 2 and getattr(getattr(content, "dtype", None), "kind", "?") in "biuf":
        cells = content.astype("uint8") if content.size and 0 <= content.min() <= content.max() < len(_GLYPHS) else None
        if cells is None or (content.dtype.kind == "f" and (cells != content).any()):
            return None
        text, width = cells.tobytes().translate(_GLYPH_BYTES).decode(), content.shape[1]
        return [text[start:start + width] for start in range(0, len(text), width)]
    rows = content.tolist() if hasattr(content, "tolist") else content
    kinds = set(map(type, rows)) if isinstance(rows, (list, tuple)) else set()
    if kinds == {str}:
        return list(rows)
    if not kinds or not kinds <= {list, tuple} or len(set(map(len, rows))) != 1:
        return None
    with contextlib.suppress(TypeError, ValueError):
        return [bytes(row).translate(_GLYPH_BYTES).decode("ascii") for row in rows]
    with contextlib.suppress(TypeError):
        return ["".join(row) for row in rows] if all(set(map(len, row)) == {1} for row in rows) else None
    return None


def _plain(value: Any, holders: tuple[int, ...] = ()) -> Any:
    """A value as JSON can hold it."""
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, (int, float)):
        return (value if abs(value) < 2 ** 53 else float(value)) if abs(value) <= sys.float_info.max else None
    if id(value) in holders:
        raise _Unsendable("cyclic: a part of it holds itself. Refer to a part by its number or name")
    holders += (id(value),)
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), holders)
    if hasattr(value, "is_directed") and hasattr(value, "edges"):
        ids = {node: place for place, node in enumerate(value.nodes)}
        return _plain({"nodes": [{"name": str(node), **facts, "id": ids[node]} for node, facts in value.nodes.items()],
                       "edges": [{**facts, "from": ids[one], "to": ids[other]}
                                 for one, other, facts in value.edges(data=True)],
                       "directed": value.is_directed()}, holders)
    if isinstance(value, dict) or hasattr(value, "_asdict"):
        members = value if isinstance(value, dict) else value._asdict()
        return {str(key): _plain(member, holders) for key, member in members.items()}
    if isinstance(value, (list, tuple, set, frozenset, range)):
        items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else value
        return [_plain(item, holders) for item in items]
    if hasattr(value, "__float__"):
        return _plain(float(value))
    names = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else [
        name for name, member in getattr(value, "__dict__", {}).items() if name[0] != "_" and not callable(member)]
    if not names and len(holders) == 1:
        raise _Unsendable(f"a {type(value).__name__} object")
    return {name: _plain(getattr(value, name), holders) for name in names} or None


def _is_picture(value: Any) -> bool:
    return (hasattr(value, "convert") and hasattr(value, "tobytes")) or (
        isinstance(value, dict) and _PICTURE_MEMBERS.get(str(value.get("kind"))) in value.keys() - {None})


def _picture_of(value: Any) -> Json:
    if isinstance(value, dict) and "kind" in value:
        return value
    if _is_picture(value):
        image: Any = value
        pixels = base64.b64encode(image.convert("RGBA").tobytes()).decode()
        return {"kind": "image", "width": image.width, "height": image.height, "pixels": pixels}
    rows = _rows_of(value)
    is_grid = rows and len(set(map(len, rows))) == 1
    return {"kind": "grid", "rows": rows} if is_grid else {"kind": "text", "text": str(value)[:_MOST_OUTPUT]}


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


def _seed_of(typed: int | str) -> int | str:
    return int(typed) if isinstance(typed, str) and re.fullmatch(r"-?\d{1,20}", typed) else typed


def _typed_settings(settings: Json, is_batch: bool = False) -> Json:
    """JSON forgets that 1.0 is real. A vector is an array wherever NumPy is in use."""
    typed = dict(settings)
    for each in _description["parameters"]:
        name = each["name"]
        if each["type"] in ("float", "vector") and "numpy" in sys.modules and (is_batch or each["type"] == "vector"):
            typed[name] = sys.modules["numpy"].array(typed[name], float)
        elif each["type"] == "float" and not is_batch:
            typed[name] = float(typed[name])
    return typed


def _default_settings() -> Json:
    def middle(vector: Json) -> list[float]:
        def spread(value: Any) -> list[float]:
            return value if isinstance(value, list) else [value] * vector["length"]
        ends = [vector["default"]] * 2 if vector["default"] is not None else [
            vector.get(end, vector.get("mean")) for end in ("min", "max")]
        return [(low + high) / 2 for low, high in zip(*map(spread, ends))]
    return {each["name"]: middle(each) if each["type"] == "vector" else each["default"]
            for each in _description["parameters"]}


def _generate_batch(wanted: list[Json]) -> list[Any]:
    seeds = [_seed_of(each["seed"]) for each in wanted]
    settings = {name: [each["settings"][name] for each in wanted] for name in wanted[0]["settings"]}
    made = list(_call_generator(seeds[0], seeds, _typed_settings(settings, True)))
    if len(made) != len(wanted):
        place = _place_of(_functions["generator"])
        raise ValueError(f"{place}: it made {len(made)} samples for a batch of {len(wanted)}")
    return made


def _generate(wanted: Json) -> Any:
    if "content" in wanted:
        return wanted["content"]
    if _batch_size:
        return _generate_batch([wanted])[0]
    seed = _seed_of(wanted["seed"])
    return _call_generator(seed, seed, _typed_settings(wanted["settings"]))


def _call_generator(seed: int | str, given_seed: Any, settings: Json) -> Any:
    function = _functions["generator"]
    number = zlib.crc32(seed.encode()) if isinstance(seed, str) else seed
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(number % 2 ** 32)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(number % 2 ** 64)
    try:
        content = function(**_arguments, **settings, **({"seed": given_seed} if _description["takes_seed"] else {}))
    except _StageReached as reached:
        return reached.args[0]
    if _wanted_stage or content is None:
        ending = f'without reaching the stage "{_wanted_stage}"' if _wanted_stage else "by returning None"
        raise ValueError(f"{_place_of(function)}: {function.__name__} ended {ending}")
    return content


def _copy_of_cells(content: Any) -> Any:
    """A metric that fills a grid as it searches must not change what the next one sees."""
    if type(content) is list:
        return [row[:] if type(row) is list else row for row in content]
    return content.copy() if hasattr(content, "__array_interface__") else content


def _measure(function: Callable[[Any], Any], content: Any) -> Any:
    value = function(_copy_of_cells(content))
    with contextlib.suppress(_Unsendable):
        plain = _plain(value.item() if getattr(value, "size", 0) == 1 else value)
        if not isinstance(plain, list):
            return plain
    raise TypeError(
        f"{_place_of(function)}: this metric returned a {type(value).__name__}, not a number, text or a dict")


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


def _content_of(content: Any) -> Json:
    if _content_kind == "other" or (_content_kind is None and _is_picture(content)):
        return {}
    rows = _rows_of(content) if _content_kind == "grid" else None
    try:
        return {"rows": rows} if rows else {"content": _plain(content)}
    except (_Unsendable, RecursionError) as problem:
        if _content_kind or (not _metrics and "cyclic" in str(problem)):
            raise ValueError(f"the content is {problem}") from None
        _description["content_found"] = str(problem)
        return {}


def _make_row(wanted: Json, wants_picture: bool, timeout: float, alarm: Callable[[float], Any]) -> Json:
    output, usual_output = _Output(), sys.stdout
    sys.stdout = output
    try:
        alarm(timeout)
        began = time.process_time()
        content = _generate(wanted)
        seconds = wanted.get("seconds", time.process_time() - began)
        row = _content_of(content)
        is_sent = bool(row)
        row["seconds"] = seconds
        row["metrics"] = {name: _measure(function, content) for name, function in _metrics.items()}
        if wants_picture and ("visualiser" in _functions or not is_sent):
            row.update(_draw(content, timeout))
        alarm(0)
    except (Exception, SystemExit, _TimedOut) as problem:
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


def _make_ahead(wanted: list[Json], timeout: float, alarm: Callable[[float], Any]) -> None:
    """If a batch fails, its samples are made one at a time, which shows the one to blame."""
    with contextlib.suppress(Exception, SystemExit, _TimedOut), contextlib.redirect_stdout(_Output()):
        alarm(timeout)
        began = time.process_time()
        made = _generate_batch(wanted)
        seconds = (time.process_time() - began) / len(wanted)
        for each, content in zip(wanted, made):
            each.update(content=content, seconds=seconds)
    alarm(0)


def _work_here(work: Json) -> Json:
    global _wanted_stage, _content_kind
    _wanted_stage, _content_kind = work["stage"], work["content"]
    alarm = _alarm()
    began = time.perf_counter()
    rows: list[Json] = []
    size = max(1, _batch_size)
    for place, wanted in enumerate(work["rows"]):
        if size > 1 and place % size == 0 and not wanted["variables"]:
            _make_ahead(work["rows"][place:place + size], work["timeout"], alarm)
        order = (wanted, place < work["pictures"] or "probe" in work, work["timeout"], alarm)
        watched = _variables if "probe" in work else wanted["variables"]
        rows.append(_make_row_with(wanted["variables"], watched, *order) if watched else _make_row(*order))
        wanted.pop("content", None)
        if time.perf_counter() - began > work["shift"] and (place + 1) % size == 0:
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


def _make_examples() -> list[Json]:
    """The server learns what the generator makes from these. Only fields and categories need more than one."""
    examples: list[Json] = []
    deadline, size = time.perf_counter() + 1, 0
    for seed in range(1, _MOST_EXAMPLES + 1):
        row = _make_row({"seed": seed, "settings": _default_settings()}, False, 30, _alarm())
        if "error" in row:
            if row.get("timed_out") or (seed >= 3 and not examples) or (examples and time.perf_counter() > deadline):
                break
            continue
        examples.append({key: row[key] for key in ("content", "metrics") if key in row})
        size += len(json.dumps(row))
        has_fields = isinstance(row.get("content"), dict) or {dict, str} & set(map(type, row["metrics"].values()))
        if not has_fields or time.perf_counter() > deadline or size > _MOST_EXAMPLE_BYTES:
            break
    return examples


def _choose(function: Callable[..., Any]) -> None:
    """Makes this the generator. A notebook may have marked several."""
    global _batch_size, _content_kind, _wanted_stage
    _functions["generator"] = function
    _batch_size, _content_kind, _wanted_stage = getattr(function, "rangefinder_batch_size", 0), None, None
    _description["parameters"] = getattr(function, "rangefinder_parameters", [])
    _description["metrics"] = [
        {"name": name, "help": inspect.getdoc(each) or "", **getattr(each, "rangefinder_bounds", {})}
        for name, each in _metrics.items()]
    declared = {each["name"] for each in _description["parameters"]}
    _description["takes_seed"] = "seed" in inspect.signature(function).parameters.keys() - declared
    _description.pop("content_found", None)
    _variables.clear()
    _arguments.clear()
    _find_variables()


def _describe() -> Json:
    examples = _make_examples()
    is_unsent = (examples or _metrics) and not any("content" in each for each in examples)
    return {**_description, "examples": examples, **({"content": "other"} if is_unsent else {})}


def _introduce() -> Json:
    if "generator" not in _functions:
        sys.exit("Mark a function with @rangefinder.generator before calling run().")
    _choose(_functions["generator"])
    with _leaving_no_trace():
        description = _describe()
    _code.add_all({**_metrics, **_functions}.values())
    return {"description": description, "fingerprint": _code.fingerprint()}


def _serve_pipe(hello: Json) -> None:
    print(f"\nrangefinder:{json.dumps(hello)}", flush=True)
    for line in sys.stdin:
        print(f"\nrangefinder:{json.dumps(_work_on(json.loads(line)))}", flush=True)


class Error(Exception):
    """Rangefinder refused a request, or a job failed."""


class _Server:
    """One connection, for one thread."""

    def __init__(self, link: str) -> None:
        self.link, self.address = link, urllib.parse.urlsplit(link)
        token = urllib.parse.unquote(self.address.fragment.partition("token=")[2])
        self.headers = {"Authorization": f"Bearer {token or os.environ.get('RANGEFINDER_TOKEN', '')}"}
        kind = http.client.HTTPSConnection if self.address.scheme == "https" else http.client.HTTPConnection
        self.connection = kind(self.address.netloc, timeout=600)

    def fetch(self, method: str, route: str, body: Json | None = None) -> bytes:
        path = f"{self.address.path.rstrip('/')}/api/{route}"
        try:
            self.connection.request(method, path, None if body is None else json.dumps(body).encode(), self.headers)
            response = self.connection.getresponse()
            text: bytes = response.read()
        except BaseException:
            self.connection.close()
            raise
        if response.status >= 500 or (response.status == 404 and route.endswith("/work")):
            raise ConnectionError(f"it answered {response.status}: {text[:300].decode(errors='replace')}")
        if response.status != 200:
            is_ours = response.getheader("Content-Type") == "application/json"
            raise Error(json.loads(text)["error"] if is_ours else f"{self.address.netloc} answered {response.status}.")
        return text

    def call(self, method: str, route: str, body: Json | None = None) -> Json:
        return dict(json.loads(self.fetch(method, route, body)))


def _serve_link(hello: Json, link: str, name: str) -> None:
    server, route = _Server(link), f"programs/{urllib.parse.quote(name, safe='')}"
    has_complained = False
    while True:
        try:
            program = {"program": server.call("PUT", route, {**hello, "fingerprint": _code.fingerprint()})["program"]}
            print(f"Connected. {name} is in Rangefinder's library for as long as this runs.", file=sys.stderr)
            has_complained = False
            work: Json = {}
            while True:
                work = server.call("POST", f"{route}/work", {**program, **(_work_on(work) if work else {})})
        except Error as refusal:
            sys.exit(f"Rangefinder refused: {refusal}")
        except (OSError, http.client.HTTPException) as problem:
            if not has_complained:
                print(f"Cannot reach Rangefinder ({problem}). Still trying.", file=sys.stderr)
            has_complained = True
            time.sleep(_RETRY_SECONDS)


def run(link: str | None = None, name: str | None = None) -> None:
    """Makes samples until it is stopped. The link defaults to the first argument, or to RANGEFINDER_LINK."""
    if os.environ.get("RANGEFINDER_PIPE"):
        return _serve_pipe(_introduce())
    link = link or next((word for word in sys.argv[1:] if "://" in word), os.environ.get("RANGEFINDER_LINK"))
    if not link and "ipykernel" in sys.modules:
        return print("In a notebook, give the generator to an analysis, such as rf.era(its_name).", file=sys.stderr)
    if not link:
        sys.exit(f"Give the server's link: python3 {sys.argv[0]} 'http://127.0.0.1:7411/#token=...'")
    with contextlib.suppress(KeyboardInterrupt):
        _serve_link(_introduce(), link, name or os.path.basename(sys.argv[0]))


def __getattr__(name: str) -> Any:
    """The analyses are whichever the server declares."""
    if name.startswith("_"):
        raise AttributeError(name)
    if not __package__:
        raise AttributeError(f"The single file rangefinder.py has no {name}. For the analyses, install the package, "
                             f"and delete {__file__}.")
    return importlib.import_module("rangefinder._analyses").find(name)
