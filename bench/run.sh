#!/usr/bin/env bash
# Installs what is missing, builds, then hands over to bench/runner. Try --help.
set -euo pipefail
trap 'exit 130' INT
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/../scripts/common.sh"

needs_programs=true
for argument in "$@"; do
    case $argument in -h | --help | --report | --report=*) needs_programs=false ;; esac
done

if $needs_programs; then
    prepare bench
    build layoutbench-programs
fi
python=$(find_python matplotlib || { "$root/scripts/setup.sh" bench && find_python matplotlib; })

results=$root/results
if ! can_write "$results"; then results=$build_dir/results; fi

launch "$python" "$launch_py" bench/run.sh "$root/bench" --bin "$build_dir/bin" \
    --results "$results" --source "$root" "$@"
