"""Imports point one way, and nothing heavy loads before it is needed."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import knnlab

PACKAGE = Path(knnlab.__file__).parent
# A part may import itself and those before it.
ORDER = [
    *("core", "feature_weights", "metrics", "kernels", "search", "ties", "model", "each_k"),
    *("predictors", "cv"),
    *(
        "tuning",
        "prototypes",
        "sequences",
        "soft_neighbors",
        "shares",
        "datasets",
        "study",
        "plots",
        "explorers",
        "exercises",
    ),
    *("stills", "scopes", "reminder", "jupyter", "classroom", "cli", "__main__"),
]
FORMULAS = ORDER[: ORDER.index("search")]  # these use each other, but no file goes in a circle
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_point_one_way():
    # `from knnlab import KNNClassifier` imports from wherever that name lives.
    homes = {
        name: getattr(getattr(knnlab, name), "__module__", f"knnlab.{name}")
        for name in knnlab.__all__
    }
    for path in MODULES:
        for name in imported(path):
            if name.startswith("knnlab."):
                target = homes.get(name.split(".")[1], name).split(".")[1]
                if {target, part_of(path)} <= set(FORMULAS):
                    continue
                assert ORDER.index(target) <= ORDER.index(part_of(path)), f"{path} imports {name}"


def test_no_import_goes_in_a_circle():
    def module_name(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)

    paths = {module_name(path).removesuffix(".__init__"): path for path in MODULES}
    uses = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imported(path)}
        for module, path in paths.items()
    }
    assert set(TopologicalSorter(uses).static_order()) >= set(uses)


@pytest.mark.parametrize(
    ("banned", "first_allowed"),
    [
        ("sklearn.neighbors", "exercises"),  # it is what the core is checked against
        ("matplotlib", "plots"),
        ("ipywidgets", "explorers"),
        ("anywidget", "explorers"),
    ],
)
def test_libraries_stay_in_their_layer(banned, first_allowed):
    for path in MODULES:
        if ORDER.index(part_of(path)) < ORDER.index(first_allowed):
            assert not any(name.startswith(banned) for name in imported(path)), path


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import knnlab.cli", {"numpy", "jupyterlab", "nbformat"}),
        ("from knnlab import KNNClassifier, explorers, plots", {"matplotlib", "ipywidgets"}),
    ],
)
def test_only_what_is_used_is_loaded(code, unwanted):
    report = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", report], capture_output=True, check=True, text=True
    )
    assert not unwanted & set(loaded.stdout.split())
