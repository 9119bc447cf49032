#!/usr/bin/env bash
# Finds what is missing and installs it with apt. It never removes a package.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"

usage='Usage: scripts/setup.sh [bench | test | ci]
  bench  what bench/run.sh needs
  test   that, and what scripts/test.sh needs (the default)
  ci     those, and what .ci/run needs'

program() { command -v "$1" >/dev/null; }

# The compilers can be named with options, as in CC="ccache gcc".
compiler() { program "${1%% *}"; }

header() {
    local prefix prefixes
    IFS=: read -ra prefixes <<<"/usr:/usr/local:/opt/homebrew:${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}"; do
        if [ -f "$prefix/include/$1" ]; then return 0; fi
    done
    echo "#include <$1>" | "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1
}

clang_runtime() {
    program clang && compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null
}

# need APT HOMEBREW CONDA TEST...: "-" stands for a package that a manager does not have.
need() {
    if "${@:4}" >/dev/null; then return; fi
    apt+=("$1")
    if [ "$2" != - ]; then brew+=("$2"); fi
    if [ "$3" != - ]; then conda+=("$3"); else not_in_conda+=("$1"); fi
}

find_missing() {
    apt=() brew=() conda=() not_in_conda=()
    need gcc gcc c-compiler compiler "${CC:-cc}"
    need g++ gcc cxx-compiler compiler "${CXX:-c++}"
    need make make make program make
    need cmake cmake cmake program cmake
    need libbenchmark-dev google-benchmark benchmark header benchmark/benchmark.h
    need hyperfine hyperfine hyperfine program hyperfine
    need python3-matplotlib python-matplotlib matplotlib-base find_python matplotlib
    if [ "$group" != bench ]; then
        need pkg-config pkgconf pkg-config program pkg-config
        need libcriterion-dev criterion - header criterion/criterion.h
        need python3-pytest pytest pytest find_python matplotlib pytest
    fi
    if [ "$group" = ci ]; then find_missing_for_ci; fi
    required=${#apt[@]}
    # Without this, the `naive` back ends show as skipped and all else works.
    need uthash-dev uthash - header uthash.h
}

find_missing_for_ci() {
    need clang llvm clang program clang
    need clang-format clang-format clang-format program clang-format
    need clang-tidy llvm clang-tools program clang-tidy
    need libclang-rt-dev llvm compiler-rt clang_runtime
    need shellcheck shellcheck shellcheck program shellcheck
    need qemu-user - - program qemu-aarch64
    need gcc-aarch64-linux-gnu - - program aarch64-linux-gnu-gcc
    need libc6-dev-arm64-cross - - test -f /usr/aarch64-linux-gnu/include/stdio.h
    need golly golly - program bgolly
    need chromium chromium - program chromium
    need chromium-driver chromedriver - program chromedriver
    need python3-selenium - selenium find_python matplotlib pytest selenium
    need dpkg-dev dpkg - program dpkg-shlibdeps
    need file file-formula file program file
    need man-db man-db - program man
    need git git git program git
}

install_with_apt() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    program apt-get || return 1
    if [ "$(id -u)" != 0 ]; then
        program sudo && sudo true || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing with apt." >&2
    # One unreachable source fails the update, yet the others may have all that is needed.
    "${as_root[@]}" apt-get -q update >&2 </dev/null || true
    "${as_root[@]}" apt-get -q -y -o DPkg::Lock::Timeout=120 install --no-remove \
        --no-install-recommends "${apt[@]}" >&2 </dev/null
}

name_packages() {
    echo "layoutbench: could not install what is missing. Use one of these, then try again:"
    echo "  apt:       sudo apt-get install --no-remove ${apt[*]}"
    if [ ${#brew[@]} != 0 ]; then echo "  Homebrew:  brew install ${brew[*]}"; fi
    if [ ${#conda[@]} != 0 ]; then echo "  conda:     conda install -c conda-forge ${conda[*]}"; fi
    if [ ${#not_in_conda[@]} != 0 ]; then echo "  Not in conda: ${not_in_conda[*]}"; fi
}

group=${1:-test}
case $#:$group in
[01]:bench | [01]:test | [01]:ci) ;;
1:-h | 1:--help) echo "$usage" && exit 0 ;;
*) echo "$usage" >&2 && exit 2 ;;
esac

find_missing
if [ ${#apt[@]} = 0 ]; then exit 0; fi
echo "Missing: ${apt[*]}" >&2
if install_with_apt; then
    hash -r
    find_missing
fi
if [ "$required" != 0 ]; then
    name_packages >&2
    exit 1
fi
if [ ${#apt[@]} != 0 ]; then echo "Going on without uthash: the naive back ends will be skipped." >&2; fi
