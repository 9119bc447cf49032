# shellcheck shell=bash
# What bench/run.sh, scripts/test.sh and scripts/setup.sh share. Source it.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${LAYOUTBENCH_BUILD_DIR:-$root/build}
venv=$build_dir/venv
# Set-up leaves a note, $missing-PACKAGE, for each optional package that it has to go without.
missing=$build_dir/.missing

launch_py=$root/scripts/install/launch.py
# shellcheck source=scripts/install/launch.sh
source "$root/scripts/install/launch.sh"

# CMake does not look in a conda environment by itself.
if [ -n "${CONDA_PREFIX:-}" ]; then
    export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$CONDA_PREFIX
fi

# Whether a path can be written to, or else created.
can_write() {
    if [ -e "$1" ]; then [ -w "$1" ]; else can_write "$(dirname -- "$1")"; fi
}

# remember FILE TEXT: a note in the build folder, which only saves time and so may fail.
remember() {
    { mkdir -p -- "$build_dir" && printf '%s\n' "$2" >"$1"; } 2>/dev/null || true
}

recall() {
    if [ -r "$1" ]; then printf '%s\n' "$(<"$1")"; fi
}

all_exist() {
    local path
    while IFS= read -r path; do [ -e "$path" ] || return 1; done <<<"$1"
}

# Prints a Python that has the modules named. Importing matplotlib is slow, so the last answer holds
# while the search would be the same and the files that it found are still there.
find_python() {
    local note=$build_dir/.python-$#-${!#} paths
    local search="$* ${LAYOUTBENCH_PYTHON:-} $PATH ${PYTHONPATH:-} $venv"$'\n'
    paths=$(recall "$note")
    if [[ $paths == "$search"* ]] && all_exist "${paths#"$search"}"; then
        paths=${paths#"$search"}
    else
        paths=$(probe_python "$venv/bin/python3" "$@") || return 1
        remember "$note" "$search$paths"
    fi
    printf '%s\n' "${paths%%$'\n'*}"
}

# prepare GROUP: stops unless a build can start.
prepare() {
    local path
    for path in "$build_dir" "$build_dir"/{.lock,CMakeCache.txt}; do
        can_write "$path" && continue
        echo "layoutbench: can't write to $path. Name another folder to build in, as in:" >&2
        printf '  LAYOUTBENCH_BUILD_DIR=~/layoutbench-build %q\n' "$0" >&2
        return 1
    done
    "$root/scripts/setup.sh" --no-retry "$1"
}

# Runs a command, and shows its output only if it fails. Standard input is left for the caller.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\nlayoutbench: this step failed: %s\n' "$output" "$*" >&2
    return 1
}

# configure OPTION...: does nothing if the folder was last configured in just this way. The build
# itself notices changed CMake files and new sources.
configure() {
    local cache=$build_dir/CMakeCache.txt note=$build_dir/.configured wanted
    wanted="$root $(CDPATH='' cd -- "$build_dir" && pwd) $* ${CMAKE_PREFIX_PATH:-}"
    wanted+=" $(printf '%s.' "$missing"-*)"
    if [[ -f $cache && ! $cache -nt $note && $(recall "$note") == "$wanted" ]]; then return; fi
    rm -f -- "$note"

    # These two entries make CMake refuse a folder that was copied or moved. The rest still holds.
    if grep -qsx 'CMAKE_PROJECT_NAME:STATIC=layoutbench' "$cache"; then
        grep -avE '^CMAKE_(CACHEFILE_DIR|HOME_DIRECTORY):' "$cache" >"$cache.new"
        mv -f -- "$cache.new" "$cache"
    fi
    # A new folder would keep CFLAGS for good.
    if ! quietly env -u CFLAGS cmake -S "$root" -B "$build_dir" "$@"; then
        echo "If $build_dir was made with other tools or by another user, delete it." >&2
        return 1
    fi
    remember "$note" "$wanted"
}

# build TARGET [CMAKE_OPTION]...
build() {
    echo "Building in $build_dir" >&2
    mkdir -p -- "$build_dir"
    {
        # Two commands started at once would trample each other's files.
        if command -v flock >/dev/null; then flock 9; fi
        configure -DLAYOUTBENCH_CLI=ON -DLAYOUTBENCH_MICRO=ON -DLAYOUTBENCH_CFLAGS="${CFLAGS:-}" "${@:2}"
        quietly cmake --build "$build_dir" --target "$1" \
            --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
    } 9>"$build_dir/.lock"
}
