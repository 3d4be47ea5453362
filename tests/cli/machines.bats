#!/usr/bin/env bats
# shellcheck disable=SC2016 # the dollars are jq's
# Units, gears, loops and matrices, as an engineer would use them.
load common

@test "a machine on isolators has the textbook's transmissibility" {
    json '(1450*2*3.141592653589793/60) as $w | (1600*$w) as $c | (480000 - 250*$w*$w) as $k |
        .responses[0].samples.gain[0] | near((480000*480000 + $c*$c)/($k*$k + $c*$c) | sqrt)' \
        msd-freq isolated-machine.msd --output to_floor --at 1450rpm
    msd-freq isolated-machine.msd --output x --at 5Hz --hz --plot bode.gp >shown.txt
    grep -Eq '^ +5 ' shown.txt
    grep -q '2.08333e-06 m/N' shown.txt
    grep -q 'frequency (Hz)' bode.gp
    msd-poles isolated-machine.msd | grep -q 'natural frequency 43.8178 rad/s'
    msd-poles isolated-machine.msd --hz | grep -q 'natural frequency 6.97382 Hz'
    msd-sim isolated-machine.msd --dt 1ms --until 10ms --drive 2kN --plot run.gp | grep -q '^0.01,.*,2000,0$'
    grep -q 'floor (N)' run.gp
    fails 2 'must be in N,' msd-sim isolated-machine.msd --drive 2mm
    fails 2 'must be in N/m' msd-poles isolated-machine.msd --set k=3kg
    fails 2 'must be in N/m' msd-sweep isolated-machine.msd --vary k=1N:2N:3
}

@test "a gear train is two reflected inertias on a shaft" {
    json '(0.0012*144 + 0.003*16 + 0.009) as $a | (0.002 + 80*0.0016) as $b |
        .modes | length == 2 and .[0].omega == 0 and (.[1].omega | near(6000*(1/$a + 1/$b) | sqrt))' \
        msd-modes gear-train.msd
    json '.responses[0].metrics.final | near(12/0.04/400)' msd-step gear-train.msd --output speed --check
    json '.columns | (.work[-1] - .dissipated[-1] - .kinetic[-1] - .potential[-1]) / .work[-1] | fabs < 1e-9' \
        msd-sim gear-train.msd --energy --until 1
}

@test "a tower of any height has the frequencies of a uniform chain" {
    for n in 1 40; do
        json ".modes[0] | (.omega | near(2*(2000 | sqrt)*(3.141592653589793/(4*$n + 2) | sin)))
            and (.zeta | near(0.05))" msd-modes tower.msd --set n=$n
    done
    json '[.modes[].participation | . * .] | add | near(2e6)' msd-modes tower.msd
    json '.columns.max_real[2] | near(-0.1*(2000 | sqrt)*(3.141592653589793/14 | sin))' \
        msd-sweep tower.msd --vary n=1:3:3
    fails 2 'whole number' msd-tf tower.msd --keep n
}

@test "a beam's matrices are found beside its model" {
    mkdir elsewhere
    cd elsewhere
    json '.modes[0].omega | near(3.5160153*(700/3.14 | sqrt); 1e-5)' msd-modes ../beam.msd --set sensor=0
    json '.responses[0].dc_gain | near(1/2100; 1e-7)' msd-freq ../beam.msd
    ln -s ../beam-K.mtx matrix.gp
    fails 2 'input' msd-modes ../beam.msd --plot matrix.gp
}

@test "a large beam is answered, and said not to be certified" {
    network beam 300 >large.msd
    json '.estimated_error < 1e-9 and (.modes[0].omega | near(3.5160153; 1e-5))' msd-modes large.msd
    json '.responses[0] | (.certified | not) and (.dc_gain | near(1/3; 1e-4))' msd-freq large.msd --at 1
    json '.columns.q299[-1] | near(1/3; 1e-4)' msd-sim large.msd --until 400 --dt 100 --tolerance 1e-5
}

@test "modes of equations do not depend on their order or scale" {
    json '[.modes[].omega] | (.[0] | near(1)) and (.[1] | near(2))' \
        msd-modes -e "var y, x, u; u = 3*x - y; x'' + u = 0; -4*y'' - 8*y + 8*x = 0"
    fails 2 'symmetric' msd-modes -e "x'' + x + y = 0; y'' + y = 0"
}

@test "a log's units are converted unless its numbers are wanted raw" {
    local model='input a; var y; y = a'
    printf 'time_ms,a [g]\n0,0\n2000,2\n' >shake.csv
    json '.columns.y[-1] | near(9.80665)' msd-sim -e "$model" --drive @shake.csv --si --until 1
    json '.columns.y[-1] | near(9.80665)' msd-sim -e "$model" --drive @shake.csv --until 1
    json '.columns.y[-1] | near(0.001)' msd-sim -e "$model" --drive @shake.csv --until 1 --raw-logs
    fails 2 'must be in N' msd-sim isolated-machine.msd --drive @shake.csv
}
