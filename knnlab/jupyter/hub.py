"""The page at which an nbgitpuller link ends. It opens the learner's own copy of the lesson.

Nobody works in the clone that nbgitpuller keeps. Its lessons have outputs, which give answers
away, and git would merge an update into a learner's notebook by lines, which can repeat cells.
"""

from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_escape, url_path_join
from tornado import web

from knnlab.jupyter import workspace

CLONES = ".knnlab-clones"  # The dot hides the folder from JupyterLab's file browser.
PAGE = "knnlab/open"


class OpenLesson(JupyterHandler):
    auth_resource = "contents"

    @web.authenticated
    @authorized("write")
    def get(self, repository: str, lesson: str) -> None:
        root = Path(self.contents_manager.root_dir)
        pulled = root / CLONES / repository / "notebooks"
        # A listing holds no "..", so this also keeps the address inside the clones.
        if pulled / lesson not in root.glob(f"{CLONES}/*/notebooks/*"):
            raise web.HTTPError(400, "The course has no %s. Ask for a new link.", lesson)
        workspace.update(workspace.prepare(root / workspace.FOLDER_NAME), pulled)
        address = url_path_join(self.base_url, "lab/tree", workspace.FOLDER_NAME)
        self.redirect(f"{address}/{url_escape(lesson)}")


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    route = url_path_join(server.base_url, PAGE, "([^/]+)/([^/]+)")
    server.web_app.add_handlers(".*", [(route, OpenLesson)])
