"""Run JupyterLab on the learner's folder."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

from knnlab.jupyter.workspace import OPEN_FOLDER


class OnlyThisPython(KernelSpecManager):
    """Offer no registered kernel, since one called "python3" may be a Python without knnlab.

    Jupyter then falls back on the Python that it is running in.
    """

    def _kernel_dirs_default(self) -> list[str]:
        return []

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        """Load the reminder in this server's kernels alone. No setting on disk changes."""
        spec = super().get_kernel_spec(kernel_name)
        spec.argv = [*spec.argv, "--IPKernelApp.extra_extensions=knnlab.reminder"]
        return spec


class WithoutDelay(ZMQChannelsWebsocketConnection):
    """Send each message at once. TCP would hold some of an explorer's frames back for 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def takes_value(option: str) -> bool:
    """Whether the word after this JupyterLab option belongs to it, as in `--port 9000`."""
    return option.lstrip("-") not in LabApp.flags


def launch(notebook: Path, options: list[str]) -> None:
    """Serve the notebook's folder and open the notebook. Returns when the server stops."""
    if "JUPYTERHUB_SERVICE_PREFIX" in os.environ and not options:
        raise ValueError(
            "A hub already runs JupyterLab for you, and your browser could not reach a second one. "
            f"Open {notebook} from the list of files on the left."
        )
    print("Starting JupyterLab. Keep this window open; Ctrl+C twice stops it.", flush=True)
    # Lets JupyterLab's terminal find `knnlab`, though nobody activated this environment.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ[OPEN_FOLDER] = str(notebook.parent)
    if os.name != "nt":  # Jupyter's terminal might be a login shell, which resets PATH.
        shell = {"shell_command": [os.environ.get("SHELL", "sh")]}
        options = [f"--ServerApp.terminado_settings={shell!r}", *options]
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={notebook.parent}",
            f"--LabApp.default_url=/lab/tree/{notebook.name}",
            f"--ServerApp.kernel_spec_manager_class={__name__}.{OnlyThisPython.__name__}",
            f"--ServerApp.kernel_websocket_connection_class={__name__}.{WithoutDelay.__name__}",
            "--allow-root",  # In a container, root is often the only user.
            *options,
        ]
    )
