#!/usr/bin/env bash
# Does Day 15's prefetching of the busy zones pay on this machine? Races today's code against a
# baseline that is built without it. Options go to bench/run.sh.
set -euo pipefail
run=("$(dirname -- "$(readlink -f -- "$0")")/run.sh" --quick --filter '^day15/game-30m/(zoned|compact)$')
without=$(mktemp -d)
trap 'rm -rf -- "$without"' EXIT

CFLAGS="${CFLAGS:-} -DPREFETCH_ZONES=0" "${run[@]}" --rounds 1 --out "$without" >/dev/null
if [[ " $*" != *" --threshold"* ]]; then set -- --threshold 3 "$@"; fi
"${run[@]}" --baseline "$without" "$@"
