#!/usr/bin/env bash
# usage: fuzz.sh [NAME...]   Runs the named targets of fuzz/, or all of them, for FUZZ_SECONDS each (default 300).
# With FUZZ_RUNS it makes that many runs instead, from the seeds alone and with a fixed random seed, in the build
# that the sanitizers' tests use.
# What a long run learns stays in build/fuzz/corpus, and an input that fails is left in build/fuzz/failures.
set -euo pipefail
cd "$(dirname "$0")/.."

names=("$@")
if ((!$#)); then
  mapfile -t names < <(basename -s .c fuzz/*.c)
fi
preset=${FUZZ_RUNS:+sanitizers}
preset=${preset:-fuzz}
scripts/build.sh "$preset" "${names[@]/#/fuzz_}"
mkdir -p build/fuzz/failures

status=0
for name in "${names[@]}"; do
  corpus=build/fuzz/corpus/$name
  flags=(-max_total_time="${FUZZ_SECONDS:-300}")
  if [[ -n ${FUZZ_RUNS:-} ]]; then
    corpus=build/fuzz/seeded/$name
    flags=(-seed=1 -runs="$FUZZ_RUNS")
    rm -rf "$corpus"
  fi
  mkdir -p "$corpus"
  if [[ -f fuzz/$name.seeds ]]; then
    # shellcheck disable=SC2046 # the patterns are meant to be expanded
    cp $(<"fuzz/$name.seeds") "$corpus"
  fi
  log=build/fuzz/$name.log
  if "build/$preset/fuzz_$name" "${flags[@]}" -timeout=60 -artifact_prefix="build/fuzz/failures/$name-" "$corpus" 2>"$log"; then
    echo "ok   $name: $(tail -n 1 "$log")"
  else
    echo "FAIL $name:"
    grep -v '^#[0-9]' "$log" | tail -n 60
    status=1
  fi
done
exit $status
