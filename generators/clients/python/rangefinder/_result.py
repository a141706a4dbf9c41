"""What an analysis gives."""
from __future__ import annotations

import base64
import functools
import html
import importlib
import importlib.util
import io
from typing import Any, Callable

from . import Error, Json, _Server
from ._lending import Generator, name_of

_MOST_ROWS_AT_ONCE = 100
_READING_OPTIONS = ("stage", "solid", "roles", "read_as", "expose", "derive", "layer", "tile_size", "with")


class Result:
    """The keys of `summary` are its attributes too. It is false if a check failed, or a diff found changes."""

    def __init__(self, job: Json, link: str, sample_again: Callable[..., Result], generator: Generator | None) -> None:
        self._job, self._link, self._sample_again, self._generator = job, link, sample_again, generator
        self.summary: Json = job["result"]
        self.remarks: list[str] = job["remarks"]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.summary:
            raise AttributeError(f"This result has no {name}. It has {', '.join(vars(self).get('summary', ()))}.")
        return self.summary[name]

    def __bool__(self) -> bool:
        return "failed_check" not in self.summary

    def __repr__(self) -> str:
        report = self._call("GET", "report")["text"]
        return "\n".join([report.rstrip(), *(f"Note: {remark}" for remark in self.remarks)])

    def _call(self, method: str, route: str, body: Json | None = None) -> Json:
        return _Server(self._link).call(method, f"jobs/{self._job['id']}/{route}", body)

    def _has_plot(self) -> bool:
        return self._job["kind"] in ("era", "rera", "illuminate") and len(self._job["tables"][0]["metrics"]) > 1

    def _repr_html_(self) -> str:
        picture = ""
        if self._has_plot() and importlib.util.find_spec("matplotlib"):
            figure = importlib.import_module("matplotlib.figure").Figure(figsize=(5.5, 4.2), constrained_layout=True)
            self.plot(ax=figure.subplots())
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=160)
            encoded = base64.b64encode(png.getvalue()).decode()
            picture = f'<img alt="The expressive range" width="550" src="data:image/png;base64,{encoded}">'
        return f"{picture}<pre>{html.escape(repr(self))}</pre>"

    @functools.cached_property
    def table(self) -> Any:
        """Every row, as a pandas DataFrame with the CSV's columns."""
        pandas = importlib.import_module("pandas")
        text = _Server(self._link).fetch("GET", f"jobs/{self._job['id']}/table.csv")
        # A choice may well be called "none" or "NA".
        table = pandas.read_csv(io.BytesIO(text), keep_default_na=False, na_values=[""], float_precision="round_trip",
                                dtype={"error": "string"})
        for name in table.select_dtypes(exclude=["number", "bool"]):
            words = table[name].str.replace(r"^'(?=[=+@-])", "", regex=True)
            table[name] = words if name in ("seed", "error", "name") else words.astype("category")
        return table

    def plot(self, x: Any = None, y: Any = None, ax: Any = None, **options: Any) -> Any:
        """Draws the server's bins of two columns, by default the first two metrics. Gives the matplotlib Axes.

        `cmap` and `colorbar` are for matplotlib. The other options are the API's: `x_bins`, `y_log`, `filters`...
        """
        from ._plot import draw
        if not self._job["tables"]:
            raise Error(f"{self._job['kind']} makes no table, so there is nothing to plot.")
        x, y = (name_of(each) if callable(each) else each for each in (x, y))
        table = self._job["tables"][options.get("table", 0)]
        others = [name for name in [*table["metrics"], *table["varied"], "seed"] if name not in (x, y)]
        x, y = x or others.pop(0), y or others[0]
        style = {name: options.pop(name) for name in ("cmap", "colorbar") if name in options}
        axes = draw(self._call("POST", "plot", {"x": x, "y": y, **options}), ax, **style)
        if len(self._job["tables"]) > 1:
            axes.set_title(table["name"])
        return axes

    def content(self, rows: Any = slice(10)) -> list[Any]:
        """The samples in these rows of `table`, by position or by a mask, made again: what a function returned, or else
        a grid as an array of characters, an image as one of RGBA, and other content as its picture's JSON."""
        if len(self._job["tables"]) != 1:
            raise Error("Only a result with one table has content. Give the source to era or generate.")
        numbers = self.table.assign(_place=range(len(self.table)))["_place"].iloc[
            rows.to_numpy() if hasattr(rows, "to_numpy") else [rows] if isinstance(rows, int) else rows].tolist()
        # With conditions, the table has only the rows that meet them.
        where = self._job["options"].get("where") if self._job["kind"] in ("era", "rera") else None
        orders = [{"filters": where, "offset": number, "limit": 1} for number in numbers] if where else [
            {"rows": numbers[first:first + _MOST_ROWS_AT_ONCE]} for first in range(0, len(numbers), _MOST_ROWS_AT_ONCE)]
        found = [row for order in orders
                 for row in self._call("POST", "rows", {**order, "pictures": not self._generator})["rows"]]
        if not self._generator or not found:
            return [_array_of(row.get("picture")) for row in found]
        self._check_unchanged(found, self.table.iloc[numbers])
        return [self._generator.make(row, self._job["options"].get("stage")) for row in found]

    def _check_unchanged(self, rows: list[Json], before: Any) -> None:
        reading = {name: value for name, value in self._job["options"].items() if name in _READING_OPTIONS}
        names = [name for name in self._job["tables"][0]["metrics"] if name != "seconds"]
        own = self._generator.metrics if self._generator else {}
        design = [{"seed": row["seed"], **row["parameters"]} for row in rows]
        again = self._sample_again(design=design, metrics=[own.get(name, name) for name in names], **reading)
        if records_of(before[names]) != records_of(again.table[names]):
            raise Error("The generator no longer makes these rows. Has a variable that it uses changed since?")


def records_of(table: Any) -> list[Json]:
    """A DataFrame's rows, with None for what is undefined."""
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def _array_of(picture: Json | None) -> Any:
    numpy = importlib.import_module("numpy")
    if picture and picture["kind"] == "grid":
        return numpy.array([list(row) for row in picture["rows"]])
    if picture and picture["kind"] == "image":
        pixels = numpy.frombuffer(base64.b64decode(picture["pixels"]), numpy.uint8)
        return pixels.reshape(picture["height"], picture["width"], 4)
    return picture
