#!/usr/bin/env bash
# usage: lint.sh [--fix] [PATH...]   Checks the given files and folders, or everything. --fix only formats them.
set -euo pipefail
cd "$(dirname "$0")/.."

fix=false
if [[ ${1:-} == --fix ]]; then
  fix=true
  shift
fi

paths=("${@:-.}")
# Runs a command on the files that match a pattern, if there are any. What follows the pattern goes to xargs.
# Samples stay as they were released.
on_files() {
  find "${paths[@]}" \( -name build -o -name node_modules -o -name dist -o -name .git -o -path '*tests/samples/*' \) -prune -o \
    -type f -regextype posix-extended -regex "$1" -print0 | xargs -0 -r "${@:2}"
}

if $fix; then
  on_files '.*\.(c|h|cpp)' clang-format-19 -i
  on_files '.*\.(mjs|js|ts)' npx eslint --fix --no-warn-ignored
  on_files '.*\.py' scripts/ruff.mjs --fix
  exit
fi

flags=(-std=c17 -Iinclude -Isrc -Icli -Itests -Itests/api -D_XOPEN_SOURCE=700 -DCHI_VALIDATE '-DCHI_VERSION="0"'
  '-DCHICANE_SOURCE_DIR="."' -DCHICANE_HAVE_{DRACO,MESHOPT,WEBSOCKETS} -fno-caret-diagnostics -Wno-unknown-attributes)

status=0
on_files '.*\.(c|h|cpp)' clang-format-19 --dry-run --Werror || status=1
on_files '.*\.(mjs|js|ts)' npx eslint --max-warnings 0 --no-warn-ignored || status=1
on_files '.*\.py' scripts/ruff.mjs || status=1
on_files '(.*/)?proving/.*\.py' mypy --no-error-summary || status=1
on_files '.*(\.sh|\.ci/run)' shellcheck || status=1
on_files '.*\.c' -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" -I{} clang-tidy-19 --quiet {} -- "${flags[@]}" || status=1
exit $status
