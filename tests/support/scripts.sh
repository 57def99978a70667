# Sourced by the test scripts, which get the source and the build folder as arguments.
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
