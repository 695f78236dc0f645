"""After a NameError, say which cell was skipped.

This is an IPython extension that the course's kernels load as they start, because a learner who
forgot the first cell has imported nothing that could help. So it must stay quick to import.
"""

import json
import os
import symtable
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display

WAY_OUT = (
    "Click in the cell that failed, choose Run ▸ Run All Above Selected Cell, and then run it "
    "again. Python forgets every name when the kernel restarts, even if its outputs still show."
)


def defines(source: str, name: str) -> bool:
    """Whether running this cell gives the name a value."""
    with suppress(SyntaxError, KeyError):
        python = TransformerManager().transform_cell(source)  # A cell may hold %time or !ls.
        symbol = symtable.symtable(python, "<cell>", "exec").lookup(name)
        return symbol.is_assigned() or symbol.is_imported()
    return False


def reminder(name: str, cells: list[dict[str, Any]], failed_id: str | None) -> str | None:
    """What to tell the learner, or None if no cell above defines the name: it is then a typo."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    for position, cell in enumerate(code):
        if failed_id and cell.get("id") == failed_id:
            break
        source = "".join(cell["source"])
        if defines(source, name):
            if position == 0:
                return f"Run the first code cell first: “{name}” comes from there."
            opening = source.strip().splitlines()[0]
            return (
                f"Run an earlier cell first: “{name}” comes from the one that starts “{opening}”."
            )
    return None


def _after_cell(result: Any) -> None:
    error = result and result.error_in_exec
    if type(error) is not NameError or not error.name:
        return
    try:  # Jupyter Server tells each kernel its notebook's path. A console has no notebook.
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
    except (KeyError, OSError, ValueError):
        return
    if text := reminder(error.name, cells, result.info.cell_id):
        from knnlab.exercises.display import ORANGE, box

        # The classes keep JupyterLab from reading dollar signs in the learner's code as a formula.
        html = box(ORANGE, f'<b class="tex2jax_ignore mathjax_ignore">{escape(text)}</b> {WAY_OUT}')
        display({"text/html": html, "text/plain": f"{text} {WAY_OUT}"}, raw=True)


def load_ipython_extension(shell: Any) -> None:
    shell.events.register("post_run_cell", _after_cell)
