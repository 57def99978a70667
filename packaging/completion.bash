# Bash completion for breakeven. It asks the program, so it always knows the current names.
_breakeven() {
    local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]} words=
    local command=${COMP_WORDS[1]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null |
            sed -n 's/^  \(-o, \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        case $previous in
        --backend) words="serial openmp opencl cuda blas mpi" ;;
        --precision) words="f32 f64" ;;
        --fail-on) words="info warning error" ;;
        --preset) words=$("$program" list | sed -n '/^Presets/,$s/^  \([a-z][a-z-]*\) .*/\1/p') ;;
        --variant) words=$("$program" list | sed -n 's|^  [a-z]*/\([a-z][a-z-]*\) .*|\1|p') ;;
        run | tune | advise) words=$("$program" list | sed -n 's/^\([a-z]*\):.*/\1/p') ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _breakeven breakeven
