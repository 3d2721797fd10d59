#!/usr/bin/env bash
# The first step of action.yml: puts warplint on the PATH of the steps that follow.
set -euo pipefail

if [[ -n $INPUT_PACKAGE ]]; then
  python3 -m venv "$RUNNER_TEMP/warplint"
  "$RUNNER_TEMP/warplint/bin/pip" install --quiet --disable-pip-version-check -- "$INPUT_PACKAGE"
  # The programs alone, so that the job keeps its own Python.
  mkdir -p "$RUNNER_TEMP/warplint/programs"
  ln -sf "$RUNNER_TEMP"/warplint/bin/warplint* "$RUNNER_TEMP/warplint/programs/"
  echo "$RUNNER_TEMP/warplint/programs" >>"$GITHUB_PATH"
elif ! command -v warplint >/dev/null; then
  "$GITHUB_ACTION_PATH/scripts/run" --version
  echo "$GITHUB_ACTION_PATH/build/bin" >>"$GITHUB_PATH"
fi
