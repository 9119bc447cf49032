#!/usr/bin/env bash
# Installs what is missing, builds, then hands over to bench/runner. Try --help.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/../scripts/common.sh"

needs_programs=true
for argument in "$@"; do
    case $argument in -h | --help | --report | --report=*) needs_programs=false ;; esac
done

if $needs_programs; then
    "$root/scripts/setup.sh" bench
    build "layoutbench-cli layoutbench-micro"
fi
python=$(find_python matplotlib || { "$root/scripts/setup.sh" bench && find_python matplotlib; })

# Unlike `-m runner`, this keeps the user's own files off Python's path, and ours off their solver's.
start='import sys; sys.path.insert(0, sys.argv.pop(1)); sys.path = [p for p in sys.path if p]
import runpy; sys.argv[0] = "bench/run.sh"; runpy.run_module("runner", run_name="__main__")'
exec "$python" -c "$start" "$root/bench" --bin "$build_dir/bin" --data "$root/bench/inputs" \
    --results "$root/results" --source "$root" "$@"
