#!/usr/bin/env bats
# Verdicts and peaks that take in what a shortcut would drop.
load common

@test "a gain of zero leaves the plant as it was, and a hold has no pole" {
    json '.columns.verdict == ["unstable", "stable"]' msd-sweep -e 'K/(s - 1)' --feedback --vary K=0:2:2
    json '.system.verdict == "stable"' msd-poles -e '(1 + ki/s)/(s + 1)' --feedback --set ki=0
    json '.responses[0] | .margins.closed_loop == "stable" and (.certified | not)' \
        msd-freq -e '(1 - exp(-0.1*s))/(0.1*s)/(s*(s + 1))' --margins
    json '.system.verdict == "unstable"' msd-poles two-masses.msd
}

@test "a fold has a pole at zero, and a flat tail has no equilibrium" {
    json '.system.verdict == "marginal"' msd-poles -e "input T; x'' + x' + 3*sin(x) = T" --about T=3
    fails 2 'no equilibrium' msd-poles -e "input T; x'' + x' + tanh(x) = T" --about T=1
    fails 2 'no equilibrium' msd-poles -e "x'' + x' = exp(-x)" --linearize
    json '.system.verdict == "stable"' msd-poles -e "x'' + x' + x + tanh(1000*x) = 3" --linearize
}

@test "a peak takes in the ring-down after a log, unless the log was cut short" {
    # A triangle of height 1 and half-width a leaves x'' + x ringing at 2 (1 - cos a)/a.
    local model="param k = 1; input f; x'' + k*x = f" want='near(2*(1 - (0.1 | cos))/0.1; 1e-8)'
    printf 't,f\n0,0\n0.1,1\n0.2,0\n' >log.csv
    json ".summary.x.peak | $want" msd-sim -e "$model" --drive @log.csv --summary
    json ".columns.peak[0] | $want" msd-sweep -e "$model" --drive @log.csv --vary k=1:1:1 --measure peak
    printf 't,f\n0,0\n0.1,1\n' >log.csv
    fails 2 'until' msd-sim -e "$model" --drive @log.csv --summary
    fails 2 'until' msd-tune -e "$model" --drive @log.csv --vary k=1:2 --minimize peak
    json '.summary.x.peak | near(1 - 10*(0.1 | sin); 1e-8)' msd-sim -e "$model" --drive @log.csv --summary --until 0.1
}

@test "final is the limit, and an impulse is never within a limit" {
    json '.columns.final[0] | near(2; 1e-8)' msd-sweep -e 'param a = 1; 1/(s + a)' --vary a=1:1:1 --drive 2 --measure final
    local model="param b = 1; input r; mass 1 at x; damper b from r to x; spring 1 from r to x; output a = x''"
    json '.columns["peak(a)"] == [null]' msd-sweep -e "$model" --vary b=1:1:1 --measure 'peak(a)'
    run -1 msd-tune -e "$model" --vary b=1:2 --minimize b --subject-to 'peak(a) < 1e9'
}

@test "a large model has its sharpest resonance, and no RMS if it is unstable" {
    local chain='input f; force f on x1; for i in 1..255; mass 1 at x[i]; damper 1 from x[i] to ground
        spring 1 from x[i] to ground; end; for i in 2..255; spring 1 from x[i] to x[i-1]; end'
    # The extra mass alone peaks at 0.001/(1e-6*7), and the chain adds under 0.03 there.
    json '.responses[0] | (.peak.gain | near(1000/7; 1e-3)) and (.certified | not)' msd-freq -e "$chain" \
        -e 'mass 1 at z; spring 49 from z to ground; damper 1e-6 from z to ground; force f/1000 on z; output y = x1 + z'
    json '.responses[0].rms == null' msd-freq -e "$chain; force 9*x1 on x1; output x1" --psd 1
}

@test "the RMS and the orbit that were asked for need no more than that" {
    # The mean square of (1 + exp(-s))/(s + 1) under unit noise is (1 + exp(-1))/2.
    json '.responses[0].rms | near((1 + (-1 | exp))/2 | sqrt; 1e-7)' msd-freq -e '(1 + exp(-s))/(s + 1)' --psd 1
    # Far above its resonance a weak softening spring is all but linear.
    json '.responses[0].orbits[0].amplitude | near(0.3/8; 1e-4)' \
        msd-freq -e "input f; x'' + 0.03*x' + x - 0.03*x^3 = f" --amplitude 0.3 --at 3
}
