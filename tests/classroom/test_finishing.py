"""Late work, and the files that platforms import."""

import pytest
from classroom_tools import L02, NEAREST, filled, grade, knnlab, save

from knnlab.classroom.assigning.key import Key

ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Username,OrgDefinedId,Email
"Li, Ada",1,007,al,A,ada_li,#71,ada@example.org
"Li, Bo",2,008,bl,A,bo_li,#72,bo@example.org
"Wu, Cy",3,009,cw,B,cy,#73,cy@example.org
"Wu, Di",4,010,dw,B,di,#74,di@example.org
"Wu, Ed",5,011,ew,B,ed,#75,ed@example.org
"""
DISTANCES = "def nearest(distances, k):\n    return sorted(distances)[:k]"
SHARED = "Three birds are close to the star, but ten of them give a steadier vote."


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "r.csv").write_text(ROSTER)
    knnlab("assign", 2, "--out", folder / "hw", "--roster", folder / "r.csv")
    model = Key.load(folder / "hw-key").items["02 written"].rubric[0]
    for student, name, nearest, written in [
        ("1", "hw_ada_li_attempt_2026-10-01-17-00-30_a", NEAREST, SHARED),
        ("1", "hw_ada_li_attempt_2026-10-05-10-00-00_a", NEAREST, SHARED),
        ("2", "hw_bo_li_attempt_2026-10-02-19-30-00_a", DISTANCES, SHARED.replace("but", "and")),
        ("3", "wucy_LATE_3_77_a", DISTANCES, f"I think so. {model}"),
        ("4", "wudi_4_78_a", "def nearest(distances, k):\n    return 1 / 0", ""),
    ]:
        notebook = filled(folder / "hw" / student / L02, nearest=nearest, written=written)
        save(notebook, folder / "in" / f"{name}.ipynb")
    grade(folder, folder / "in", "--due", "2026-10-01 17:00")
    return folder


def test_late_work_goes_by_the_platform_and_the_deadline_is_remembered(folder):
    assert [row["late"] for row in grade(folder).values()] == ["", "1 d 2 h 30 min", "yes", "", ""]
    assert grade(folder, "--due", "2026-10-02")["2"]["late"] == ""
    assert knnlab("grade", "--key", folder / "hw-key", "--due", "1/10/2026") == 1
