"""One look for the whole course."""

from math import floor, log10
from typing import Any
from unicodedata import east_asian_width

import matplotlib as mpl
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler

# Okabe and Ito's colorblind-safe colors first. Each class also has its own shape.
COLORS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"),
    *("#56B4E9", "#6B6B6B", "#B8A900", "#332288", "#882255"),
)
MARKERS = "os^DvPX<>p"
INK, MUTED, FAINT = "#1A1A1A", "#767676", "#D9D9D9"

READABLE = 0.8  # a narrow pane shrinks a picture this far, where its tick labels are 10 px high

# For column names and values in scripts that the default font lacks.
OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_installed = {font.name for font in fontManager.ttflist}
FONTS = ["DejaVu Sans", *(name for name in OTHER_SCRIPTS if name in _installed)]

mpl.rcParams.update(
    {
        "axes.edgecolor": MUTED,
        "axes.prop_cycle": cycler(color=COLORS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "font.family": FONTS,
        "legend.frameon": False,
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
    }
)


def color(position: int) -> str:
    return COLORS[position % len(COLORS)]


def marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


def width_of(text: str) -> int:
    """In Latin letters. A Chinese, Japanese or Korean character takes the room of two."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def shortened(text: Any, longest: int) -> str:
    """On one line, and no wider than `longest` letters. Names often differ only at the end."""
    line = " ".join(str(text).split())
    if width_of(line[: longest + 1]) <= longest:
        return line
    cuts = (
        f"{line[: kept - kept // 3]}…{line[len(line) - kept // 3 :]}"
        for kept in reversed(range(min(longest, len(line))))
    )
    return next((cut for cut in cuts if width_of(cut) <= longest), "…")


def literal(text: Any, longest: int = 40) -> str:
    """Prepare a user's text for a label: matplotlib would read $...$ as a formula."""
    return shortened(text, longest).replace("$", r"\$")


def decimals(span: float) -> int:
    """How many decimals matter on an axis this long."""
    return max(0, 2 - floor(log10(span)))


def rounded(value: float, span: float) -> str:
    """Write a number with the decimals that matter on an axis this long."""
    return f"{value:z.{decimals(span)}f}"


def in_full(value: float, span: float) -> str:
    """The same, with more decimals if the number has them. For a number that was an input."""
    short = rounded(value, span)
    return short if float(short) == value else f"{value:.15g}"
