#!/usr/bin/env bash
# usage: build.sh PRESET TARGET...   Configures the preset if that has not been done, and builds in build/PRESET.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=$1
shift

if [[ ! -f build/$preset/build.ninja || CMakePresets.json -nt build/$preset/build.ninja ]]; then
  cmake --preset "$preset" --log-level=WARNING >/dev/null
fi
cmake --build "build/$preset" --target "$@"
