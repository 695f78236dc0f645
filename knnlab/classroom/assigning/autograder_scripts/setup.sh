#!/usr/bin/env bash
# Gradescope runs this once, with the network, to build the image in which it grades.
set -euo pipefail
root="${KNNLAB_AUTOGRADER:-/autograder}"
cd "$root/source"

# Ubuntu's own Python may be too old. uv finds or downloads the one that the instructor used.
if ! command -v uv >/dev/null; then
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip
    fi
    python3 -m pip install --target "$root/tools" --only-binary uv "uv>=0.8"
    export PATH="$root/tools/bin:$PATH"
fi
export UV_PYTHON_INSTALL_DIR="$root/python"
uv venv --clear --no-project --python "$(cat python-version.txt)" "$root/environment"

python="$root/environment/bin/python"
# uv keeps each of the instructor's versions in versions.txt, if it is needed and can be had.
uv pip compile --python "$python" --quiet requirements.txt --output-file versions.txt
uv pip install --python "$python" --compile-bytecode --requirement versions.txt
"$python" -m compileall -q package
