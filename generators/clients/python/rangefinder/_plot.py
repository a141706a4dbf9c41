"""The server's bins, drawn by matplotlib. engine/stats/plot.h defines their geometry."""
from __future__ import annotations

import importlib
import math
from typing import Any

from . import Json

# In bins, from the centre.
_CORNERS = {"hexagon": [(0, 2 / 3), (0.5, 1 / 3), (0.5, -1 / 3), (0, -2 / 3), (-0.5, -1 / 3), (-0.5, 1 / 3)],
            "square": [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]}


def _value_at(axis: Json, bins: float) -> float:
    low, high = axis["range"]
    share, linear = bins / len(axis["histogram"]), axis["linear_below"]
    if not axis["log"]:
        return float(low + share * (high - low))
    if not linear:
        return float(low * (high / low) ** share)
    low, high = (math.copysign(math.log1p(abs(end) / linear), end) for end in (low, high))
    place = low + share * (high - low)
    return math.copysign(linear * math.expm1(abs(place)), place)


def _set_axis(axes: Any, name: str, axis: Json, reach: float) -> None:
    if axis["log"]:
        linear = {"linthresh": axis["linear_below"]} if axis["linear_below"] else {}
        getattr(axes, f"set_{name}scale")("symlog" if linear else "log", **linear)
    if "choices" in axis:
        names = [each.replace("$", r"\$") for each in axis["choices"]["names"]]
        getattr(axes, f"set_{name}ticks")([axis["choices"]["first"] + place for place in range(len(names))], names)
    beyond = axis["below"] + axis["above"]
    label = axis["column"].replace("$", r"\$") + (f" ({beyond:,} beyond the axis)" if beyond else "")
    ends = _value_at(axis, -reach), _value_at(axis, len(axis["histogram"]) + reach)
    axes.set(**{f"{name}label": label, f"{name}lim": ends})


def draw(plot: Json, axes: Any, cmap: Any = "viridis", colorbar: bool = True) -> Any:
    axes = axes or importlib.import_module("matplotlib.pyplot").subplots()[1]
    is_square = plot["shape"] == "square"
    cells = plot["cells"]
    centres = [(column + (0.5 if is_square or line % 2 else 0), line + (0.5 if is_square else 0))
               for column, line in zip(cells[0::4], cells[1::4])]
    shapes = [[(_value_at(plot["x"], across + right), _value_at(plot["y"], up + above))
               for right, above in _CORNERS[plot["shape"]]] for across, up in centres]
    bins = importlib.import_module("matplotlib.collections").PolyCollection(
        shapes, array=cells[2::4], cmap=cmap, edgecolors="face", linewidths=0.2)
    bins.set_clim(0, max(cells[2::4], default=1))
    axes.add_collection(bins)
    for name in "xy":
        _set_axis(axes, name, plot[name], 0 if is_square else 0.7)
    if colorbar:
        axes.figure.colorbar(bins, ax=axes, label="samples")
    return axes
