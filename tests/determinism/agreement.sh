#!/usr/bin/env bash
# Runs agreement.c on the scenes of the proving ground's default run, and on the samples under the thread sanitizer.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/build.sh release agreement
rm -rf build/scenes
proving/run.mjs --write-scenes build/scenes
build/release/agreement build/scenes/*.json

scripts/build.sh threads agreement
build/threads/agreement tests/samples/scenes/*.json build/scenes/racing.lanes.json
