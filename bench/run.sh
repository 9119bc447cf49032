#!/usr/bin/env bash
# Installs what is missing, builds, then hands over to bench/runner. Try --help.
set -euo pipefail
trap 'exit 130' INT
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/../scripts/common.sh"

needs_programs=true group=bench modules=(matplotlib)
for argument in "$@"; do
    case $argument in -h | --help | --report | --report=*) needs_programs=false ;; esac
done
if wants_struct "$@"; then group=struct modules+=(clang.cindex); fi

if $needs_programs; then
    prepare "$group"
    # With --struct, CFLAGS is for the user's file.
    if [ "$group" = struct ]; then CFLAGS='' build layoutbench-programs; else build layoutbench-programs; fi
fi
python=$(find_python "${modules[@]}" || { "$root/scripts/setup.sh" "$group" && find_python "${modules[@]}"; })

results=$root/results
if ! can_write "$results"; then results=$build_dir/results; fi

launch "$python" "$launch_py" bench/run.sh "$root/bench" --bin "$build_dir/bin" \
    --results "$results" --source "$root" "$@"
