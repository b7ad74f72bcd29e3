#!/usr/bin/env bash
# Gradescope runs this once, to build its image. That image's Python may be older than the course needs.
set -euo pipefail
cd "$(dirname "$0")"
version="$(cat python-version)"
if ! "python$version" -m venv ../venv; then
    apt-get update
    apt-get install -y python3-venv
    python3 -m venv --clear ../uv
    ../uv/bin/pip install uv
    export UV_PYTHON_INSTALL_DIR="$PWD/../python"  # not under /root, since the student's code is not root
    ../uv/bin/uv venv --clear --seed --python "$version" ../venv
fi
../venv/bin/python -m pip install -r requirements.txt
