"""After a NameError, say which cell was skipped. Also let a cell find the `knnlab` command.

This is an IPython extension that the course's kernels load as they start, because a learner who
forgot the first cell has imported nothing that could help. So it must stay quick to import.
"""

import json
import os
import sysconfig
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display

from knnlab.scopes import table_of_names

WAY_OUT = (
    "Click in the cell that failed, {run_above}, and then run it again. "
    "Python forgets every name when the kernel restarts, even if its outputs still show."
)
IN_JUPYTER = "choose Run ▸ Run All Above Selected Cell"
IN_VS_CODE = "click Execute Above Cells in its toolbar"


def defines(source: str, name: str) -> bool:
    """Whether running this cell gives the name a value."""
    with suppress(SyntaxError, KeyError):
        python = TransformerManager().transform_cell(source)  # A cell may hold %time or !ls.
        symbol = table_of_names(python).lookup(name)
        return symbol.is_assigned() or symbol.is_imported()
    return False


def reminder(
    name: str, cells: list[dict[str, Any]], failed_id: str | None, failed_source: str
) -> str | None:
    """What to tell the learner, or None if no cell above defines the name: it is then a typo."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    sources = ["".join(cell["source"]).strip() for cell in code]
    ids = [cell.get("id") for cell in code]
    above = sources  # A cell that is not saved yet could be anywhere.
    if failed_id and failed_id in ids:
        above = sources[: ids.index(failed_id)]
    elif failed_source.strip() in sources:  # VS Code's cell IDs are not those in the file.
        above = sources[: sources.index(failed_source.strip())]
    for position, source in enumerate(above):
        if defines(source, name):
            if position == 0:
                return f"Run the first code cell first: “{name}” comes from there."
            opening = source.splitlines()[0]
            return f"Run another cell first: “{name}” comes from the one that starts “{opening}”."
    return None


def _after_cell(shell: Any, result: Any) -> None:
    error = result and result.error_in_exec
    if type(error) is not NameError or not error.name:
        return
    in_vs_code = shell.user_ns.get("__vsc_ipynb_file__")
    try:  # VS Code and Jupyter Server tell a kernel its notebook's path. A console has none.
        notebook = Path(in_vs_code or os.environ["JPY_SESSION_NAME"]).read_bytes()
        cells = json.loads(notebook)["cells"]
    except (KeyError, OSError, ValueError):
        return
    if b"knnlab" not in notebook:  # Other projects may share this environment.
        return
    cell_id = getattr(result.info, "cell_id", None)  # IPython 7 has none.
    if text := reminder(error.name, cells, cell_id, result.info.raw_cell):
        from knnlab.exercises.display import ORANGE, box

        way_out = WAY_OUT.format(run_above=IN_VS_CODE if in_vs_code else IN_JUPYTER)
        # The classes keep JupyterLab from reading dollar signs in the learner's code as a formula.
        html = box(ORANGE, f'<b class="tex2jax_ignore mathjax_ignore">{escape(text)}</b> {way_out}')
        display({"text/html": html, "text/plain": f"{text} {way_out}"}, raw=True)


def _add_commands_to_path() -> None:
    """An editor or a hub may start the kernel without activating its environment.

    The folder goes last, so that every command that was found before stays the same.
    """
    folders = dict.fromkeys([*os.get_exec_path(), sysconfig.get_path("scripts")])
    os.environ["PATH"] = os.pathsep.join(folders)


def load_ipython_extension(shell: Any) -> None:
    _add_commands_to_path()
    shell.events.register("post_run_cell", partial(_after_cell, shell))
