"""Links that open a lesson on Binder, Colab or a JupyterHub, and the README's badges."""

import re
from pathlib import Path
from urllib.parse import quote, urlencode

from knnlab.classroom.publishing.colab import COLAB, colab_link, write_colab_copies
from knnlab.classroom.publishing.repository import (
    GITHUB,
    GITLAB,
    Repository,
    find_repository,
    is_tag,
    split_address,
)
from knnlab.jupyter.hub import CLONES, PAGE
from knnlab.jupyter.lessons import all_lessons, title

BINDER = "https://mybinder.org"
BINDER_FOLDER = "knnlab-lessons"  # where binder/postBuild puts clean copies
START, END = "<!-- badges -->", "<!-- /badges -->"
NO_TAGS = "A link to a tag works only once. Make a branch from the tag, and name it with --branch."


def binder_link(repository: Repository, lesson: Path) -> str:
    if repository.server == GITHUB:
        source = f"gh/{repository.path}"
    elif repository.server == GITLAB:
        source = f"gl/{quote(repository.path, safe='')}"
    else:
        source = f"git/{quote(repository.url, safe='')}"
    branch = quote(repository.branch or "HEAD")
    query = urlencode({"urlpath": f"lab/tree/{BINDER_FOLDER}/{lesson.name}"})
    return f"{BINDER}/v2/{source}/{branch}?{query}"


def nbgitpuller_link(repository: Repository, lesson: Path, hub: str = "") -> str:
    """Without a hub, this is the part that follows any hub's address."""
    query = {
        "repo": repository.url,
        "targetPath": f"{CLONES}/{repository.name}",
        "urlpath": f"{PAGE}/{repository.name}/{lesson.name}",
    }
    if repository.branch:
        query["branch"] = repository.branch
    return f"{hub}/hub/user-redirect/git-pull?{urlencode(query)}"


def hub_address(address: str) -> str:
    """The root of a JupyterHub, from the address of any of its pages."""
    if not (parts := split_address(address)):
        raise ValueError("--hub needs your JupyterHub's address, such as https://hub.example.edu.")
    server, path = parts
    prefix = re.split(r"/(?:hub|user|user-redirect)/", f"/{path}/")[0]
    return server + prefix.rstrip("/")


def badges(repository: Repository) -> list[str]:
    """Lines of Markdown: badges that start the course, and those for each lesson folded away."""

    def badge(lesson: Path) -> str:
        text = f"[![Open on Binder]({BINDER}/badge_logo.svg)]({binder_link(repository, lesson)})"
        if link := colab_link(repository, lesson):
            text += f" [![Open in Colab]({COLAB}/assets/colab-badge.svg)]({link})"
        return text

    lessons = all_lessons()
    return [
        badge(lessons[0]),
        "",
        "<details><summary>Open one lesson</summary>",
        "",
        *(f"- {badge(lesson)} {title(lesson)}" for lesson in lessons),
        "",
        "</details>",
        "",
    ]


def write_badges(repository: Repository, readme: Path) -> bool:
    """Replace what is between the two markers, and no other byte. Return whether it changed."""
    if not readme.is_file():
        raise ValueError(f"There is no file {readme}. Give its path after --write-readme.")
    old = readme.read_bytes()
    # A marker that is quoted in a sentence does not end its line.
    starts, ends = (
        list(re.finditer(marker.encode() + rb"[ \t]*(\r?\n|\Z)", old)) for marker in (START, END)
    )
    if len(starts) != 1 or len(ends) != 1 or starts[0].end() > ends[0].start():
        raise ValueError(
            f"{readme} needs one line {START} and, below it, one line {END}. "
            "The badges go between them."
        )
    block = b"".join(line.encode() + starts[0][1] for line in badges(repository))
    new = old[: starts[0].end()] + block + old[ends[0].start() :]
    if new != old:
        readme.write_bytes(new)
    return new != old


def main(
    repository: str | None = None,
    branch: str | None = None,
    hub: str | None = None,
    readme: str | Path | None = None,
    colab: Path | None = None,
) -> None:
    found = find_repository(repository, branch)
    root = hub_address(hub) if hub else ""
    if colab:
        write_colab_copies(found, colab.expanduser())
    changed = readme and write_badges(found, Path(readme).expanduser())
    on_tag = found.branch and is_tag(found.branch)
    print(f"Links to {found.url}, on {found.branch or 'its default branch'}\n")
    for lesson in all_lessons():
        print(title(lesson))
        print(f"  Binder:      {binder_link(found, lesson)}")
        if link := colab_link(found, lesson):
            print(f"  Colab:       {link}")
        if not on_tag:
            print(f"  nbgitpuller: {nbgitpuller_link(found, lesson, root)}")
        print()

    if found.server == GITHUB:
        print(
            f"The Colab links work once the Publish workflow has run on {found.branch or 'main'}."
        )
    else:
        print("There are no Colab links, because Colab opens links only to GitHub.")
    if on_tag:
        print(f"There are no nbgitpuller links, because {found.branch} is a tag. {NO_TAGS}")
    elif found.branch:
        print(f"For nbgitpuller, {found.branch} must be a branch. {NO_TAGS}")
    if not hub and not on_tag:
        print("Put your JupyterHub's address before each nbgitpuller link, or give it with --hub.")
    if colab:
        print(f"The copies for Colab are in {colab}.")
    if readme:
        print(f"The badges in {readme} {'are written' if changed else 'were already right'}.")
