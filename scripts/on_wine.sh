#!/bin/bash
# Run course.py with Windows' own Python, under Wine. docs/platforms.md says what this shows.
#
#     scripts/on_wine.sh --no-launch     install, and copy the lessons
#     scripts/on_wine.sh test            run the tests
#
# It needs micromamba, rsync, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=${KNNLAB_WINE:-$HOME/.cache/knnlab-wine}
mkdir -p "$work"
cd "$work"

export WINEPREFIX=$work/wine WINEDEBUG=-all
export WINEDLLOVERRIDES="ucrtbase,vcomp140=n,b;winedbg.exe=d"
unset PIP_FIND_LINKS PIP_CONSTRAINT PYTHONPATH  # These would name Unix folders.
export KNNLAB_SKIP_BROWSER=1  # Playwright needs Node.js, which Wine 8 cannot start.
# Dask waits forever for Wine's clock to give the same reading twice.
export PYTEST_ADDOPTS="--deselect tests/test_docs.py::test_the_dask_example"

if [ ! -e ready ]; then
    # Later Pythons need a part of WMI that Wine 8 lacks.
    micromamba create --yes --quiet --prefix "$work/python" --platform win-64 \
        --channel conda-forge python=3.11 pip
    wine winecfg -v win10
    # Wine 8 lacks one function that every Rust extension imports.
    printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >random.def
    x86_64-w64-mingw32-ld --shared -e 0 random.def \
        -o wine/drive_c/windows/system32/bcryptprimitives.dll
    touch ready
fi

# A copy, so that the Windows environment does not replace the clone's own .venv.
course=wine/drive_c/knnlab
rsync --archive --delete --exclude=.venv --exclude=__pycache__ --exclude='.*_cache' "$root/" "$course"
cd "$course"
# Python under Wine cannot use a Unix terminal, so it gets pipes.
wine "$work/python/python.exe" course.py "$@" </dev/null 2>&1 | cat
