#!/usr/bin/env bash
# usage: build.sh PRESET TARGET...   Configures the preset if that has not been done, and builds in build/PRESET.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=$1
shift

if [[ CMakePresets.json -nt build/$preset/configured ]]; then
  cmake --preset "$preset" --no-warn-unused-cli >/dev/null
  touch "build/$preset/configured"
fi
cmake --build "build/$preset" --target "$@"
