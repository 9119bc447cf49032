#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest, as in `-R runner`.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"

"$root/scripts/setup.sh" test
build all -DLAYOUTBENCH_TESTS=ON -DLAYOUTBENCH_PYTHON="$(find_python matplotlib pytest)"
exec ctest --test-dir "$build_dir" --no-tests=error --output-on-failure "$@"
