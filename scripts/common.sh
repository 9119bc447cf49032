# shellcheck shell=bash
# What bench/run.sh, scripts/test.sh and scripts/setup.sh share. Source it.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${LAYOUTBENCH_BUILD_DIR:-$root/build}

# CMake does not look in a conda environment by itself.
if [ -n "${CONDA_PREFIX:-}" ]; then
    export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$CONDA_PREFIX
fi

# Prints a Python, 3.10 or later, that has the modules named. The first on PATH may not see the
# system's packages.
find_python() {
    local python
    for python in ${LAYOUTBENCH_PYTHON:+"$LAYOUTBENCH_PYTHON"} python3 /usr/bin/python3; do
        if "$python" -c 'import sys
sys.path = [folder for folder in sys.path if folder]
for name in sys.argv[1:]: __import__(name)
sys.exit(sys.version_info < (3, 10))' "$@" >/dev/null 2>&1 </dev/null; then
            command -v "$python"
            return
        fi
    done
    return 1
}

# Runs a command, and shows its output only if it fails. Standard input is left for the caller.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\nlayoutbench: this step failed: %s\n' "$output" "$*" >&2
    return 1
}

# build "TARGET..." [CMAKE_OPTION]...
build() {
    local targets
    read -ra targets <<<"$1"
    shift
    echo "Building in $build_dir" >&2
    mkdir -p -- "$build_dir"
    (
        # Two commands started at once would trample each other's files.
        if command -v flock >/dev/null; then flock 9; fi
        quietly cmake -S "$root" -B "$build_dir" -DLAYOUTBENCH_CLI=ON -DLAYOUTBENCH_MICRO=ON "$@" &&
            quietly cmake --build "$build_dir" --target "${targets[@]}" \
                --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
    ) 9>"$build_dir/.lock"
}
