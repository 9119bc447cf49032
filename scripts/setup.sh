#!/usr/bin/env bash
# Finds what is missing and installs it with apt. It never removes a package.
set -euo pipefail
trap 'exit 130' INT
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"

usage='Usage: scripts/setup.sh [--no-retry] [bench | struct | test | ci]
  bench   what bench/run.sh needs
  struct  that, and libclang for its --struct
  test    those, and what scripts/test.sh needs (the default)
  ci      those, and what .ci/run needs
--no-retry leaves out optional packages that could not be installed last time.'

program() { command -v "$1" >/dev/null; }

# The compilers can be named with options, as in CC="ccache gcc".
compiler() { program "${1%% *}"; }

# header NAME [OPTION]...: asks the compiler, and tells it of the prefixes that CMake would add.
header() {
    local prefix prefixes command
    read -ra command <<<"${CXX:-c++} ${CXXFLAGS:-}"
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:$(brew --prefix 2>/dev/null || true)"
    for prefix in "${prefixes[@]}"; do
        if [ -n "$prefix" ]; then command+=(-idirafter "$prefix/include"); fi
    done
    "${command[@]}" "${@:2}" -E -x c++ - 2>/dev/null <<<"#if !__has_include(<$1>)
#error
#endif"
}

clang_runtime() {
    program clang && compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null
}

# need APT HOMEBREW CONDA TEST...: "-" stands for a package that a manager does not have. Homebrew
# keeps each Python package apart from the others, so there they come from "pip".
need() {
    if "${@:4}" >/dev/null; then return; fi
    apt+=("$1")
    case $2 in
    -) ;;
    pip) pip=(python) ;;
    *) brew+=("$2") ;;
    esac
    if [ "$3" != - ]; then conda+=("$3"); else not_in_conda+=("$1"); fi
}

# want APT LOSS TEST...: an optional package, and what is lost without it. CI needs them all.
want() {
    if [ "$group" = ci ]; then
        need "$1" - - "${@:3}"
    elif "${@:3}" >/dev/null; then
        if [ -e "$missing-$1" ]; then rm -f -- "$missing-$1"; fi
    else
        optional+=("$1") losses+=("$2")
    fi
}

find_missing() {
    apt=() brew=() pip=() conda=() not_in_conda=() optional=() losses=() modules=(matplotlib)
    need gcc gcc c-compiler compiler "${CC:-cc}"
    need g++ gcc cxx-compiler compiler "${CXX:-c++}"
    need make make make program make
    need cmake cmake cmake program cmake
    need libbenchmark-dev google-benchmark benchmark header benchmark/benchmark.h
    need hyperfine hyperfine hyperfine program hyperfine
    need python3-matplotlib pip matplotlib-base find_python "${modules[@]}"
    # The build copies uthash.h, so the system's will do for a compiler that has its own headers.
    want uthash-dev "the naive back ends will be skipped" header uthash.h -idirafter /usr/include
    want valgrind "there will be no simulated counts" program valgrind
    if [ "$group" = struct ]; then
        need python3-clang pip python-clang find_python matplotlib clang.cindex
        modules+=(libclang) # its name for pip
    elif [ "$group" != bench ]; then
        modules+=(pytest)
        need python3-pytest pip pytest find_python "${modules[@]}"
        want python3-clang "the tests of --struct will be skipped" find_python matplotlib pytest clang.cindex
        want pkg-config "Criterion can't be found" program pkg-config
        want libcriterion-dev "the Criterion suites will be left out" header criterion/criterion.h
    fi
    if [ "$group" = ci ]; then find_missing_for_ci; fi
}

# CI needs a cross compiler and dpkg, so only apt has it all. Each word is PACKAGE or PACKAGE:PROGRAM.
find_missing_for_ci() {
    local each
    for each in clang clang-format clang-tidy shellcheck chromium file git man-db:man golly:bgolly \
        qemu-user:qemu-aarch64 gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc \
        chromium-driver:chromedriver firefox-esr dpkg-dev:dpkg-shlibdeps; do
        need "${each%:*}" - - program "${each#*:}"
    done
    need libclang-rt-dev - - clang_runtime
    need libc6-dev-arm64-cross - - test -f /usr/aarch64-linux-gnu/include/stdio.h
    need python3-selenium - - find_python matplotlib pytest selenium
}

# Sets `apt_get`, or fails where apt can't help.
start_apt() {
    apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    program apt-get || return 1
    # conda's compiler does not see the libraries that apt installs.
    local cc=${CC:-cc}
    if [[ -n ${CONDA_PREFIX:-} && $(command -v "${cc%% *}") == "$CONDA_PREFIX"/* ]]; then return 1; fi
    if [ "$(id -u)" != 0 ]; then
        program sudo && sudo true || return 1
        apt_get=(sudo "${apt_get[@]}")
    fi
    echo "Installing with apt." >&2
    # One unreachable source fails the update, yet the others may have all that is needed.
    "${apt_get[@]}" update >&2 </dev/null || true
}

install() {
    "${apt_get[@]}" -y -o DPkg::Lock::Timeout=120 install --no-remove --no-install-recommends "$@" \
        >&2 </dev/null || true
    hash -r
    find_missing
}

name_packages() {
    echo "layoutbench: could not install what is missing. Use one of these, then try again:"
    echo "  apt:       sudo apt-get install --no-remove ${apt[*]}"
    brew+=(${pip[@]+"${pip[@]}"})
    if [ ${#brew[@]} != 0 ]; then echo "  Homebrew:  brew install ${brew[*]}"; fi
    if [ ${#pip[@]} != 0 ]; then
        printf '             python3 -m venv %q\n' "$venv"
        printf '             %q install %s\n' "$venv/bin/pip" "${modules[*]}"
    fi
    if [ ${#conda[@]} != 0 ]; then echo "  conda:     conda install -c conda-forge ${conda[*]}"; fi
    if [ ${#not_in_conda[@]} != 0 ]; then echo "  Not in conda: ${not_in_conda[*]}"; fi
}

retry=true
if [ "${1:-}" = --no-retry ]; then retry=false && shift; fi
group=${1:-test}
case $#:$group in
[01]:bench | [01]:struct | [01]:test | [01]:ci) ;;
1:-h | 1:--help) echo "$usage" && exit 0 ;;
*) echo "$usage" >&2 && exit 2 ;;
esac

if [[ $(uname -sm 2>/dev/null) == "Darwin arm64" && ! -e $build_dir/.said-slow-start ]]; then
    echo "On Apple silicon, Google Benchmark takes a second to start each sample. That is never" \
        "timed, but a run gets fewer rounds; add --rounds N for more." >&2
    remember "$build_dir/.said-slow-start" ""
fi

find_missing
untried=()
for package in ${optional[@]+"${optional[@]}"}; do
    if $retry || [ ! -e "$missing-$package" ]; then untried+=("$package"); fi
done
if [ $((${#apt[@]} + ${#untried[@]})) = 0 ]; then exit 0; fi

echo "Missing:" ${apt[@]+"${apt[@]}"} ${untried[@]+"${untried[@]}"} >&2
if start_apt; then
    if [ ${#apt[@]} != 0 ]; then install "${apt[@]}"; fi
    # One at a time, so that a package which this system lacks holds up no other.
    for package in ${untried[@]+"${untried[@]}"}; do install "$package"; done
fi
if [ ${#apt[@]} != 0 ]; then
    name_packages >&2
    exit 1
fi
for ((i = 0; i < ${#optional[@]}; i++)); do
    echo "Going on without ${optional[i]}: ${losses[i]}." >&2
    remember "$missing-${optional[i]}" "${losses[i]}"
done
if [ ${#optional[@]} != 0 ]; then
    echo "This is said once. scripts/setup.sh tries again; docs/install.md has other ways." >&2
fi
