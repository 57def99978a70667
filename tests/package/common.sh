# Sourced by the package tests, which get the source and the build folder as arguments.
set -euo pipefail
source_folder=$1
build_folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export BREAKEVEN_HISTORY=$scratch/history.db
unset MAKEFLAGS CMAKE_PREFIX_PATH PKG_CONFIG_PATH

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# CTest shows exit status 77 as skipped.
need() {
    command -v "$1" >/dev/null || {
        echo "skipped: $1 is not installed"
        exit 77
    }
}

quietly() {
    "$@" >"$scratch/log" 2>&1 || {
        cat "$scratch/log"
        fail "$*"
    }
}

# expect TEXT COMMAND...: the command succeeds and prints the text.
expect() {
    quietly "${@:2}"
    grep -qF -- "$1" "$scratch/log" || fail "'$1' is not in the output of ${*:2}: $(<"$scratch/log")"
}

# All that a user does with an installation, from outside the checkout.
try_installation() {
    local prefix=$1 examples=$1/share/doc/breakeven/examples library flags
    library=$(find "$prefix" -name libbreakeven.so.1)
    expect "Verdict" "$prefix/bin/breakeven" run gemm --size 64 --preset quick --backend serial,openmp
    expect "breakeven viewshed" cat "$prefix/share/man/man1/breakeven.1"
    expect "--preset" bash -c "source '$prefix/share/bash-completion/completions/breakeven'
        COMP_WORDS=('$prefix/bin/breakeven' run --pres) COMP_CWORD=2; _breakeven; echo \$COMPREPLY"
    nm -D --defined-only "$library" | grep -Ev ' (be_|BREAKEVEN_1$)' && fail "other symbols are exported"

    quietly cmake -S "$examples" -B examples -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
    quietly cmake --build examples
    expect "10 11" examples/multiply
    expect "openmp/plain" "$prefix/bin/breakeven" run --plugin examples/libheat.so --steps 3 \
        --size 1,50 --preset quick

    read -r -a flags < <(PKG_CONFIG_PATH=${library%/*}/pkgconfig pkg-config --cflags --libs breakeven)
    quietly cc -std=c99 -Wall -Werror "$examples/multiply.c" "${flags[@]}" -Wl,-rpath,"${library%/*}" -o in_c
    quietly c++ -x c++ "$examples/multiply.c" "${flags[@]}" -Wl,-rpath,"${library%/*}" -o in_cxx
    expect "10 11" ./in_c
    expect "10 11" ./in_cxx
}
