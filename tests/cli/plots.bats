#!/usr/bin/env bats
# Plots, through a real gnuplot.
load common

# draws LABEL TOOL ARGUMENT...: the SVG holds that label, and gnuplot had nothing to complain of.
draws() {
    "${@:2}" --plot plot.svg >/dev/null
    grep -qF -- "$1" plot.svg
    "${@:2}" --plot plot.gp >/dev/null
    gnuplot -e 'set terminal svg size 1400,1400' plot.gp 2>complaints.txt >/dev/null
    diff /dev/null complaints.txt
}

@test "every format" {
    for ending in png svg pdf; do
        msd-step one-mass.msd --check --plot "step.$ending"
    done
    [ "$(head -c 4 step.png | tail -c 3)" = PNG ]
    [ "$(head -c 4 step.pdf)" = %PDF ]
    for label in 'time (s)' simulation 'final value 0.05' '2% band' 'peak at 0.7069'; do
        grep -qF "$label" step.svg
    done
    msd-step one-mass.msd --check --plot - | grep 'closed form \*\*\*'
    fails 2 '\.png, \.svg' msd-step one-mass.msd --plot step.jpg
}

@test "every kind" {
    draws 'imaginary part' msd-poles quarter-car.msd --zeros
    draws 'energy (J)' msd-sim one-mass.msd --energy
    draws 'phase (degrees)' msd-freq absorber.msd
    draws 'closed loop is stable' msd-freq -e '1/(s*(s + 1))' --margins --nyquist
    draws 'Mode 5' msd-modes building.msd
    draws 'overshoot (%)' msd-sweep one-mass.msd --vary b=1:9:9 --measure overshoot,verdict
    draws marginal msd-sweep one-mass.msd --vary b=0:9:4 --vary k=1:9:3:log
    draws 'Poles as K varies' msd-sweep geared-drive.msd --vary K=0.1:1:20 --locus
    draws residual msd-fit ring-down.msd ring-down.csv --fit b,k,x0,v0,offset
}

@test "plots of next to nothing still draw" {
    msd-step -e '0*s' --plot a.png
    msd-poles -e 's + 0' --plot a.png
    msd-freq -e '0*s' --plot a.png
    msd-freq -e '2 + 0*s' --plot a.png
    msd-freq -e '1/(s^2 + 1)' --nyquist --plot a.png
    msd-sweep two-masses.msd --vary k=1:2:3 --measure final --plot a.png
    msd-sweep two-masses.msd --vary k=1:2:3 --vary b=1:2:2 --measure final --plot a.png
    msd-sweep one-mass.msd --vary k=1:1:1 --plot a.png
    msd-sim one-mass.msd --until 0 --plot a.png
}

@test "gnuplot evaluates each printed formula to the same samples" {
    for model in $(linear_examples); do
        [ "$model" != ring-down.msd ] || continue
        msd-step "$model" --samples 9 --format json | jq -r '.responses[] |
            ([.samples.y[] | fabs] | max) as $size | "y(t) = \(.formula)",
            ([.samples.t, .samples.y] | transpose[] | "print abs(y(\(.[0])) - (\(.[1]))) <= 1e-11*\($size)")'
    done >formulas.gp
    gnuplot formulas.gp 2>verdicts.txt
    [ "$(sort -u verdicts.txt)" = 1 ]
    [ "$(wc -l <verdicts.txt)" -ge 99 ]
}

# shellcheck disable=SC2016 # nothing here may be expanded
@test "file names and labels stay text" {
    local name=$'|touch ran; "a\'b `touch ran`\n$(touch ran).svg' note='1 # "; system("touch ran") `touch ran` @x'
    msd-step one-mass.msd --drive "$note" --plot "$name"
    grep -qF '`touch ran` @x' "./$name"
    msd-step one-mass.msd --drive "$note" --plot script.gp
    gnuplot -e 'set terminal dumb' script.gp
    [ ! -e ran ]
}
