# Bash completion for the msd tools. Options and formats are read from each tool's --help.
_msd() {
    local tool=$1 word=$2 before=$3 choices
    if [[ ${tool##*/} == msd ]]; then
        if ((COMP_CWORD == 1)); then
            mapfile -t COMPREPLY < <(compgen -W "$("$tool" | awk '/^  /{print $1}')" -- "$word")
            return
        fi
        tool=$tool-${COMP_WORDS[1]}
    fi
    case $before in
    --layout) choices='sideways upright hanging storeys' ;;
    --format) choices=$("$tool" --help | sed -n 's/^ *--format FORMAT *//p' | tr '|' ' ') ;;
    --method)
        choices='exact euler rk4 trapezoid'
        [[ $tool != *msd-tf ]] || choices='zoh tustin euler'
        ;;
    --measure | --minimize | --maximize | --subject-to)
        choices='verdict max_real min_zeta dc_gain peak_gain initial final peak peak_time
            rise_time settling_time overshoot undershoot max max_time min min_time mean rms gain
            random_rms bandwidth phase_margin crossover gain_margin delay_margin peak_sensitivity'
        ;;
    *)
        [[ $word == -* ]] || return 0
        choices=$("$tool" --help | sed -n 's/^  \(-e,\|   \) \(--[a-z-]*\).*/\2/p')
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _msd msd-tf msd-poles msd-step msd-sim msd-freq msd-modes msd-sweep \
    msd-tune msd-fit msd-draw msd-report msd-design msd-view msd
