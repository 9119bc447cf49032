#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest, as in `-R runner`.
set -euo pipefail
trap 'exit 130' INT
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"

prepare test
build all -DLAYOUTBENCH_TESTS=ON -DLAYOUTBENCH_PYTHON="$(find_python matplotlib pytest)"

status=0
ctest --test-dir "$build_dir" --no-tests=error --output-on-failure "$@" || status=$?
# A test of this name stands in for the suites that could not be built.
if [[ $(ctest --test-dir "$build_dir" --show-only -R '^criterion$') == *': criterion'* ]]; then
    echo "The Criterion suites (tests/library) were left out: this compiler has no Criterion." >&2
fi
exit "$status"
