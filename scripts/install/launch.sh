# shellcheck shell=sh
# How bench/run.sh and layoutbench-run find Python and start the runner. Set `launch_py` to the path
# of launch.py, then source this.
: "${launch_py:?}"

# probe_python FIRST MODULE...: finds a Python, 3.10 or later, that can import the modules. It prints
# that Python's path and then theirs. The first on PATH may not see the system's packages.
probe_python() {
    first=$1
    shift
    for candidate in "${LAYOUTBENCH_PYTHON:-}" "$first" python3 /usr/bin/python3; do
        if paths=$("$candidate" "$launch_py" --probe "$@" 2>/dev/null </dev/null); then
            printf '%s\n' "$paths"
            return
        fi
    done
    return 1
}

# Whether the arguments, or a file of them, hold --struct.
wants_struct() {
    for argument in "$@"; do
        case $argument in
        --struct | --struct=*) return ;;
        @*) if [ -f "${argument#@}" ] && grep -q -e '^[^#]*--struct' -- "${argument#@}"; then return; fi ;;
        esac
    done
    return 1
}

# launch PYTHON ARGUMENT...
launch() {
    # Ctrl-C while Python itself starts would print a traceback. GNU env can hold the signal back
    # until launch.py is ready for it.
    if env --block-signal=INT true 2>/dev/null; then exec env --block-signal=INT "$@"; fi
    exec "$@"
}
