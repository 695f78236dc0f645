"""One look for the whole course."""

from typing import Any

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

# For column names and values in scripts that the default font lacks.
OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_installed = {font.name for font in fontManager.ttflist}

mpl.rcParams.update(
    {
        "axes.edgecolor": MUTED,
        "axes.prop_cycle": cycler(color=COLORS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "font.family": ["DejaVu Sans", *(name for name in OTHER_SCRIPTS if name in _installed)],
        "legend.frameon": False,
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
    }
)


def color(position: int) -> str:
    return COLORS[position % len(COLORS)]


def marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


def literal(text: Any, longest: int = 40) -> str:
    """Prepare a user's text for a label: matplotlib would read $...$ as a formula."""
    line = " ".join(str(text).split())
    return (line if len(line) <= longest else line[: longest - 1] + "…").replace("$", r"\$")
