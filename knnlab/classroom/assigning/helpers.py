"""The `.py` files beside a notebook: find those that its code imports, and let it import them."""

import ast
import importlib
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path


def imported_files(tree: ast.Module, folder: Path, importer: str = "") -> Iterator[str]:
    """The files in the folder that this code imports. `importer` is the code's own file, if any."""
    for module in _imported_modules(tree, Path(importer)):
        for part in [module, *module.parents][:-1]:  # Importing a.b also runs a/__init__.py.
            for name in (f"{part.as_posix()}.py", f"{part.as_posix()}/__init__.py"):
                if (folder / name).is_file():
                    yield name


def _imported_modules(tree: ast.Module, importer: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield Path(*alias.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            package = importer.parts[: -node.level] if node.level else ()
            for alias in node.names:  # The name may be a module too.
                yield Path(*package, *(node.module or "").split("."), alias.name)


class Helpers:
    """Lets `import` find the helpers in one folder at a time."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.imported: set[str] = set()

    def use(self, folder: Path | None) -> None:
        """Forget the helpers that were imported so far, since this folder may have other ones."""
        for name in list(sys.modules):
            if name.partition(".")[0] in self.imported:
                del sys.modules[name]
        self.folder, self.imported = folder, set()
        if folder:
            # Python's compiled copy could hide a correction that was made within a second.
            sys.dont_write_bytecode = True
            importlib.invalidate_caches()
            if self not in sys.meta_path:
                sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """Python asks this at each new import. A package, which has a path, finds its own parts."""
        if self.folder is None or path is not None:
            return None
        spec = PathFinder.find_spec(name, [str(self.folder)])
        if spec is None or not (spec.origin or any((self.folder / name).rglob("*.py"))):
            return None  # A folder of data must not hide a library with the same name.
        self.imported.add(name)
        return spec


HELPERS = Helpers()
