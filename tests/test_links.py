import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lesson_tools import needs_git

from knnlab.classroom.publishing import links
from knnlab.classroom.publishing.repository import find_repository
from knnlab.jupyter.lessons import all_lessons, find_lesson

LESSON = find_lesson(0)
OPENS = "?urlpath=lab%2Ftree%2Fknnlab-lessons%2F00_start_here.ipynb"
COURSE = "https://github.com/ada/course"


@pytest.mark.parametrize(
    ("address", "spec"),
    [
        (COURSE, "gh/ada/course/HEAD"),
        (" http://www.GitHub.com/ada/course.git/\n", "gh/ada/course/HEAD"),
        ("github.com/ada/course?tab=readme#top", "gh/ada/course/HEAD"),
        ("git@github.com:ada/course.git", "gh/ada/course/HEAD"),
        ("git@github.com:2027/course.git", "gh/2027/course/HEAD"),
        ("ssh://git@ssh.github.com:443/ada/course.git", "gh/ada/course/HEAD"),
        (f"git+{COURSE}.git", "gh/ada/course/HEAD"),
        (f"{COURSE}/tree/fall", "gh/ada/course/fall"),
        ("git@gitlab.com:uni/ml/course.git", "gl/uni%2Fml%2Fcourse/HEAD"),
        ("https://gitlab.com/uni/course/-/tree/fall?ref_type=heads", "gl/uni%2Fcourse/fall"),
        ("ssh://git@example.edu:2222/a/b.git", "git/https%3A%2F%2Fexample.edu%2Fa%2Fb.git/HEAD"),
        ("https://example.edu:8443/a/b", "git/https%3A%2F%2Fexample.edu%3A8443%2Fa%2Fb/HEAD"),
    ],
)
def test_binder_links(address, spec):
    link = links.binder_link(find_repository(address), LESSON)
    assert link == f"https://mybinder.org/v2/{spec}{OPENS}"


def test_a_branch_keeps_its_slashes_and_odd_characters():
    repository = find_repository(COURSE, "fall/a&b#1")
    assert links.binder_link(repository, LESSON).endswith(f"/course/fall/a%26b%231{OPENS}")
    link = urlsplit(links.nbgitpuller_link(repository, LESSON, "https://hub.example.edu"))
    assert link[:3] == ("https", "hub.example.edu", "/hub/user-redirect/git-pull")
    assert parse_qs(link.query) == {
        "repo": [COURSE],
        "branch": ["fall/a&b#1"],
        "targetPath": [".knnlab-clones/course"],
        "urlpath": ["knnlab/open/course/00_start_here.ipynb"],
    }


def test_nbgitpuller_opens_the_folder_that_it_clones_into():
    link = links.nbgitpuller_link(find_repository("git@example.edu:a/b.git"), LESSON)
    query = parse_qs(urlsplit(link).query)
    assert query["targetPath"] == [".knnlab-clones/b"]
    assert query["urlpath"] == ["knnlab/open/b/00_start_here.ipynb"]


@pytest.mark.parametrize("page", ["", "/", "/hub/login?next=x", "/user/ada/lab?token=SECRET"])
@pytest.mark.parametrize("root", ["https://hub.example.edu", "http://example.edu:8000/jupyter"])
def test_any_page_of_a_hub_names_it(root, page):
    assert links.hub_address(root + page) == root


@pytest.mark.parametrize(
    ("address", "branch", "cause"),
    [
        ("ada/course", None, "not the address"),
        ("https://SECRET@github.com/ada", None, "not the address"),
        ("/home/ada/course.git", None, "not the address"),
        ("git@work-alias:ada/course", None, "not the address"),
        (f"{COURSE}/tree/fall/2027", None, "--branch"),
        (COURSE, "my branch", "cannot be a branch"),
    ],
)
def test_what_cannot_make_a_link_is_refused(address, branch, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        find_repository(address, branch)
    assert "SECRET" not in str(refusal.value)


@given(st.text("ab1:/@#?%.-_", max_size=8))
def test_no_password_survives(password):
    assert find_repository(f"https://ada:{password}@github.com/ada/course").url == COURSE


@needs_git
def test_the_remote_is_used_without_its_token(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)
    with pytest.raises(ValueError, match="No git remote"):
        links.main()
    remote = "https://ada:SECRET@github.com/ada/course.git"
    subprocess.run(["git", "remote", "add", "origin", remote], check=True)
    links.main()
    printed = capsys.readouterr().out
    assert "SECRET" not in printed
    assert printed.count("/v2/gh/ada/course/HEAD?") == len(all_lessons())
    assert printed.count("/git-pull?") == len(all_lessons())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_badges_change_nothing_else(tmp_path, newline):
    above = (
        f"\ufeff# Café {newline}Keep `<!-- badges -->`.{newline}<!-- badges -->{newline}".encode()
    )
    below = f"<!-- /badges -->{newline}no final line end".encode()
    readme = tmp_path / "README.md"
    readme.write_bytes(above + below)
    links.write_badges(find_repository("github.com/upstream/course"), readme)
    assert links.write_badges(find_repository(COURSE), readme)
    written = readme.read_bytes()
    assert written.startswith(above) and written.endswith(below)
    assert b"/gh/ada/" in written and b"upstream" not in written
    assert written.count(b"\n") == written.count(newline.encode())
    assert not links.write_badges(find_repository(COURSE), readme)
    assert readme.read_bytes() == written


@pytest.mark.parametrize(
    "text", ["", "<!-- badges -->\nmine\n", "<!-- /badges -->\n<!-- badges -->"]
)
def test_a_readme_without_both_markers_is_left_alone(tmp_path, text):
    readme = tmp_path / "README.md"
    readme.write_text(text)
    with pytest.raises(ValueError, match="needs one line"):
        links.write_badges(find_repository(COURSE), readme)
    assert readme.read_text() == text


@needs_git
def test_a_tag_gets_no_nbgitpuller_link(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    author = "-c user.name=Ada -c user.email=ada@example.edu"
    for command in ("init", f"{author} commit --allow-empty -m first", "tag v1", "branch fall"):
        subprocess.run(["git", *command.split()], check=True)
    links.main(COURSE, "v1")
    printed = capsys.readouterr().out
    assert "/git-pull?" not in printed and "v1 is a tag" in printed and "/course/v1?" in printed
    links.main(COURSE, "fall")
    assert "/git-pull?" in capsys.readouterr().out


def test_binder_has_the_folder_that_the_links_open():
    script = (Path(__file__).parent.parent / "binder/postBuild").read_text()
    assert f"knnlab start {links.BINDER_FOLDER} --no-launch" in script
