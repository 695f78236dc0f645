"""Hand out the lessons, and open them in JupyterLab."""

from knnlab.jupyter.workspace import restore

__all__ = ["restore"]
