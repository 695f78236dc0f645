"""Save each explorer as its picture, so that a reopened lesson never says "model not found".

A widget lives in the kernel; a notebook stores only a pointer to it, which JupyterLab prefers to
the picture stored beside it even when that kernel is long gone. This module is a Jupyter Server
extension that drops the pointer from the saved file. The widget on screen stays live.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
HINT = (
    "*This is a saved view. To get the controls back, choose Run ▸ Run All Cells. That discards "
    "this view, with its settings and any result in it, so first copy what you want to keep.*"
)


def keep_stills(notebook: dict[str, Any], *, hint: bool = False) -> None:
    """Drop the widget pointer from outputs whose metadata is {"knnlab": {"still": true}}.

    Works in place. An explorer keeps its latest view in a blank output after its own, and that
    view becomes the still. With `hint`, lines follow on what it shows and on how to revive it.
    """
    for cell in notebook.get("cells", []):
        live: list[dict[str, Any]] = []
        kept: list[dict[str, Any]] = []
        for output in cell.get("outputs", []):
            match output:
                case {"metadata": {"knnlab": {"view": {"still": [data, sizes], "words": words}}}}:
                    for shown in live[-1:]:
                        shown["data"].update(data)
                        shown["metadata"].update(sizes)
                    kept += [_note("text/plain", words)] if hint else []
                case _:
                    kept.append(output)
                    live += [output] if _is_live_with_still(output) else []
        for output in live:
            del output["data"][WIDGET_VIEW]
        if live:
            cell["outputs"] = kept + ([_note("text/markdown", HINT)] if hint else [])


def _note(kind: str, text: str) -> dict[str, Any]:
    return {"output_type": "display_data", "data": {kind: text}, "metadata": {}}


def _is_live_with_still(output: dict[str, Any]) -> bool:
    match output:
        case {"metadata": {"knnlab": {"still": True}}, "data": dict(data)}:
            return WIDGET_VIEW in data
    return False


def _before_save(model: dict[str, Any], **_: Any) -> None:
    # Should this ever raise, Jupyter Server logs the error and saves anyway.
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"], hint=True)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)
