"""Find out whether an answer hands its whole job to a library."""

import builtins
import dis
import sys
import sysconfig
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

LOOKS_INSIDE = {"LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"}  # steps such as `x.name`


def borrowed_name(answer: Any, refused: Collection[str]) -> str:
    """The first of the refused names that the answer or its helpers use, under whatever alias.

    "predict" means a function, class or method of any library. "knnlab.minkowski" means only
    the one in that package.
    """
    with warnings.catch_warnings(action="ignore"):  # Looking up an old name may warn.
        used = set(_library_names(answer, seen=set()))
    for name in sorted(refused):
        parts = name.split(".")
        wanted = name if len(parts) == 1 else f"{parts[0]}.{parts[-1]}"
        if wanted in used:
            return parts[-1]
    return ""


def _library_names(thing: Any, seen: set[int]) -> Iterator[str]:
    """Name each library function or class that `thing` uses, with and without its package."""
    if id(thing) in seen:
        return
    seen.add(id(thing))
    if isinstance(thing, partial):
        yield from _library_names(thing.func, seen)
    elif isinstance(thing, MethodType):
        yield from _library_names(thing.__func__, seen)
        yield from _library_names(thing.__self__, seen)
    elif isinstance(thing, FunctionType) and not _is_in_a_library(thing):
        yield from _used_by(thing, seen)
    else:
        named = thing if callable(thing) and hasattr(thing, "__name__") else type(thing)
        package = str(getattr(named, "__module__", "")).partition(".")[0]
        yield named.__name__
        yield f"{package}.{named.__name__}"
        if hasattr(thing, "__wrapped__"):  # such as a function under `@cache`
            yield from _library_names(thing.__wrapped__, seen)


def _used_by(function: FunctionType, seen: set[int]) -> Iterator[str]:
    """What one of the learner's own functions mentions."""
    codes = list(_with_inner_code(function.__code__))
    names = {name for code in codes for name in code.co_names}
    known = vars(builtins) | function.__globals__

    things = [known[name] for name in names if name in known]
    things += [sys.modules[name] for name in names if name in sys.modules]  # imported inside it
    things += function.__defaults__ or ()
    things += (function.__kwdefaults__ or {}).values()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable may have no value yet.
            things.append(cell.cell_contents)
    for thing in _with_members(things, names):
        yield from _library_names(thing, seen)

    # Which object a method is called on, as in `model.predict(X)`, only a run could show.
    steps = [step for code in codes for step in dis.get_instructions(code)]
    yield from (step.argval for step in steps if step.opname in LOOKS_INSIDE)


def _with_members(things: list[Any], names: set[str]) -> Iterator[Any]:
    """Replace each module by its members with these names, as `np` leads to `np.linalg.norm`."""
    to_visit, visited = list(things), set()
    while to_visit:
        thing = to_visit.pop()
        if not isinstance(thing, ModuleType):
            yield thing
        elif thing not in visited:
            visited.add(thing)
            to_visit += [getattr(thing, name) for name in names if hasattr(thing, name)]


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    """The code of a function, and of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def _is_in_a_library(function: FunctionType) -> bool:
    module = function.__module__ or ""
    if module.startswith("knnlab."):
        return not module.startswith("knnlab.exercises.lesson")
    path = Path(function.__code__.co_filename)
    is_installed = bool({"site-packages", "dist-packages"} & set(path.parts))
    return is_installed or path.is_relative_to(sysconfig.get_path("stdlib"))
