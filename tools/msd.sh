#!/bin/sh
# Lists the tools, or runs one.
set -eu
here=$(dirname "$(readlink -f "$0")")

list() {
    cat <<'END'
Usage: msd TOOL [OPTION]... MODEL
Exact analysis and simulation of mass-spring-damper systems.

  view     a live page, with sliders
  tf       transfer functions, equations of motion and state space
  poles    poles, zeros, stability and the root locus
  step     the response in closed form
  sim      the motion by time stepping, linear or not
  freq     Bode and Nyquist diagrams, margins and random vibration
  modes    natural frequencies and mode shapes
  sweep    measures over ranges or tolerances of parameters
  tune     the best parameters under constraints
  fit      parameters or modes from measurements
  design   state feedback, observers and regulators
  draw     schematics, free bodies, block diagrams and animations
  report   all of it on one page

"msd step ..." runs msd-step. "msd step -h" gives its options, and
"man 5 msd" the model language.
END
}

case ${1:--h} in
-h | --help) list ;;
--version) "$here/msd-tf" --version | sed 's/.*)/msd/' ;;
help) if [ $# -gt 1 ]; then exec "$0" "$2" --help; else list; fi ;;
*)
    case $1 in *[!a-z]*) tool= ;; *) tool=$here/msd-$1 ;; esac
    if [ ! -x "$tool" ]; then
        printf "msd: error: there is no tool '%s'; run msd for the list\n" "$1" >&2
        exit 2
    fi
    shift
    exec "$tool" "$@"
    ;;
esac
