"""The zip for Gradescope: the key, this copy of knnlab, and the two scripts that run it."""

import re
import stat
import sys
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import knnlab
from knnlab.classroom.assigning.key import DATA, FILE, VERSIONS, Key
from knnlab.jupyter.lessons import all_lessons

AUTOGRADER = "autograder.zip"
PACKAGE = Path(knnlab.__file__).parent
SCRIPTS = Path(__file__).with_name("autograder_scripts")
IMPORTED = re.compile(r"^\s*(?:import|from) +(\w+)", re.MULTILINE)
RELEASE = re.compile(r"[\w.-]+==[\d.]+(post\d+)?")  # uv cannot read every system's own numbering.


def write_autograder(key: Key) -> list[str]:
    """Write the zip into the key's folder, and return what to tell the instructor."""
    path, draft = key.folder / AUTOGRADER, key.folder / f".{AUTOGRADER}.tmp"
    try:
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            _fill(archive, key)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

    lines = [f"Upload {path} to Gradescope, in place of any earlier one. It holds the answers."]
    if written := sum(item.points for item in key.items.values() if not item.exercise):
        lines.append(
            f"Set the autograder's points to {key.points - written:g}. Written questions are worth "
            f"{written:g} more: turn on manual grading for those."
        )
    without_email = [each for each in key.students if "@" not in "".join([each.id, *each.aliases])]
    if without_email:
        lines.append(
            f"Students without an email address on the roster: {len(without_email)}. They get a "
            "mark only if Gradescope sends a student ID that is on the roster."
        )
    return lines


def _fill(archive: ZipFile, key: Key) -> None:
    for name in ("setup.sh", "run_autograder"):
        _add_script(archive, name)
    archive.writestr("python-version.txt", f"{sys.version_info.major}.{sys.version_info.minor}\n")
    archive.writestr("requirements.txt", "\n".join(_requirements(key)) + "\n")
    archive.writestr("versions.txt", "\n".join(_all_installed()) + "\n")

    for path in [key.folder / FILE, *_files(key.folder / DATA), *_files(key.folder / VERSIONS)]:
        archive.write(path, Path("key") / path.relative_to(key.folder))

    # The lessons go where a wheel has them, also if they come from a checkout.
    package = {path.relative_to(PACKAGE): path for path in _files(PACKAGE)}
    package |= {Path("notebooks", path.name): path for path in all_lessons()}
    for place, path in package.items():
        archive.write(path, Path("package", "knnlab") / place)


def _add_script(archive: ZipFile, name: str) -> None:
    """With the permission and the line endings of Unix, whichever system writes the zip."""
    member = ZipInfo(name)
    member.create_system = 3  # Unix
    member.external_attr = (stat.S_IFREG | 0o755) << 16
    archive.writestr(member, (SCRIPTS / name).read_text(encoding="utf-8"))


def _files(folder: Path) -> list[Path]:
    found = [path for path in folder.rglob("*") if path.is_file()]
    return sorted(path for path in found if path.parent.name != "__pycache__")


def _requirements(key: Key) -> list[str]:
    """The versions that are installed here, since others could give other results."""
    wanted = dict.fromkeys(_imported_libraries(key), "")
    for line in metadata.requires("knnlab") or []:
        requirement, _, condition = line.partition(";")
        name = re.split(r"[^\w.-]", requirement)[0]
        extras = re.findall(r"extra == .(\w+)", condition)
        is_needed = extras in ([], ["classroom"])
        is_in_use = extras in (["embeddings"], ["faiss"]) and _installed_version(name)
        if is_needed or is_in_use:
            wanted[name] = requirement.strip()

    lines = []
    for name, requirement in sorted(wanted.items()):
        version = _installed_version(name)
        lines.append(f"{name}=={version}" if version else requirement)
    return lines


def _all_installed() -> list[str]:
    """Every installed version, so that the libraries which others bring along are fixed too."""
    names = {name for group in metadata.packages_distributions().values() for name in group}
    pins = (f"{name}=={_installed_version(name)}" for name in names if name)
    return sorted(filter(RELEASE.fullmatch, pins))


def _imported_libraries(key: Key) -> set[str]:
    """An instructor's own notebook, or its helper, may use a library that knnlab does not."""
    sources = []
    for version in [*key.earlier, key]:
        for lesson in version.lessons:
            cells = [cell for cell in lesson.notebook["cells"] if cell["cell_type"] == "code"]
            sources += [*lesson.code, *(cell["source"] for cell in cells)]
        for path in (version.folder / DATA).rglob("*.py"):
            sources.append(path.read_text(encoding="utf-8", errors="replace"))
    modules = set(IMPORTED.findall("\n".join(sources))) - {"knnlab", *sys.stdlib_module_names}
    libraries = metadata.packages_distributions()
    return {name for module in modules for name in libraries.get(module, [])}


def _installed_version(name: str) -> str:
    try:
        return metadata.version(name).partition("+")[0]  # What follows + names a local build.
    except metadata.PackageNotFoundError:
        return ""
