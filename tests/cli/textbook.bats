#!/usr/bin/env bats
# Problems as a first course sets them, against the answers worked by hand.
load common

substitute() {
    python3 "$SOURCE/tests/cli/substitute.py" "$@"
}

@test "partial fractions are real and exact" {
    json '.responses[0].exact_form.fractions | length == 4' \
        msd-step -e '(s + 2)/((s + 1)^2*(s + 4))' --exact
    equals '.responses[0].exact_form.fractions | map("(" + . + ")") | join(" + ")' \
        '1/(2*s) - 5/(9*(s + 1)) - 1/(3*(s + 1)^2) + 1/(18*(s + 4))'
}

@test "answers in symbols agree with the simulator in every case" {
    substitute m,b,k one-mass.msd
    substitute M,m,b,k two-masses.msd
    substitute a,b -e '1/((s + a)*(s + b))' --drive t
    substitute m,k,w -e "m*x'' + k*x = f(t)" --drive 'sin(w*t)'
    substitute a,c,x0 -e "x' + a*x = exp(-c*t); x(0) = x0"
    substitute z,wn,T -e 'wn^2/(s^2 + 2*z*wn*s + wn^2)' --drive 'pulse(t, T)'
    substitute K,a -e 'G(s) = K/(s*(s + a))' --feedback
    substitute a,T -e 'exp(-T*s)/(s + a)' --drive 'impulse(t - 1)'
}

@test "an equation is solved as it is printed" {
    json '.responses[0] | .check.passed and (.samples.y[0] | near(
            12/5*(-1 | exp) - 5/4*(-2 | exp) - (2 | sin)/20 - 3*(2 | cos)/20))' \
        msd-step -e "y'' + 3*y' + 2*y = sin(2*t); y(0) = 1" --at 1 --check
}

@test "dead time shifts the terms and the metrics" {
    json '.responses[0] | .check.passed and .terms[0].delay == 2 and
        (.metrics.settling_time | near(2 + (50 | log)))' msd-step -e 'exp(-2*s)/(s + 1)' --check
}

@test "the steady sine has the gain and phase of the transfer function" {
    json '.responses[0].steady[0] | (.amplitude | near(3/(2 | sqrt))) and (.phase | near(-45))' \
        msd-step -e '2/(s + 2)' --drive '3*sin(2*t)'
}

@test "a book's spellings get the right one offered" {
    fails 2 'impulse\(t\)' msd-step one-mass.msd --drive 'delta(t)'
    fails 2 'step\(t - 2\)' msd-step one-mass.msd --drive 'u(t - 2)'
    fails 2 'msd-sweep' msd-step one-mass.msd --set b=0.1,0.5,1
}

@test "the working goes from forces to the unexpanded product" {
    msd-tf two-masses.msd --explain >working.txt
    grep -F -- '= -k (y - x)' working.txt
    grep -F 'X(s)' working.txt
    grep -F -- '- (b s + k)^2' working.txt
    msd-step two-masses.msd --explain | grep -i 'final value theorem does not apply'
}

@test "energies are those of the elements" {
    json true msd-tf one-mass.msd --energy
    equals '.energy.kinetic' "m*x'^2/2"
    equals '.energy.potential' 'k*x^2/2'
    equals '.energy.dissipation' "b*x'^2"
    equals '.energy.power' "f*x'"
}

@test "ranges have exact ends, and verdicts hold for all positive values" {
    msd-poles -e 's^4 + 3*s^3 + 3*s^2 + 2*s + K = 0' --range K | grep -F '14/9'
    json '.system | .at_zero == 2 and .verdict == "unstable"' msd-poles two-masses.msd --symbolic
    json '.system.verdict == "stable"' msd-poles -e '1/(m*s^2 + b*s + k)'
    json '.system.verdict == null' msd-poles -e '1/(s^3 + a*s^2 + b*s + c)'
    json '.system.verdict == "stable"' msd-poles -e '1/(m*s^2 + b*s + k)'
    fails 2 'no value' msd-poles -e '1/(s^3 + a*s^2 + s + k)'
}

@test "state space has positions and velocities" {
    json '.state_space | .states == ["x", "x'\''"] and .A == [["0", "1"], ["-k/m", "-b/m"]] and
        .B == [["0"], ["1/m"]] and .C == [["1", "0"]] and .D == [["0"]]' \
        msd-tf one-mass.msd --state-space
    fails 2 'improper|derivative' msd-tf -e 's + 1/s' --state-space
}

@test "discrete forms are Euler's, Tustin's and the hold's" {
    json true msd-tf -e 'b/(s + a)' --state-space --discrete T --method euler
    equals '.state_space.A[0][0]' '1 - a*T'
    json true msd-tf -e 'b/(s + a)' --discrete T --method tustin
    equals '.transfer_functions[0]' 'b/(2/T*(s - 1)/(s + 1) + a)'
    json '.transfer_functions[0] | (.den | map(tonumber) | .[1]/.[0] | near(-(-0.2 | exp); 1e-13))' \
        msd-tf -e '1/(s + 2)' --discrete 0.1
}

@test "the locus has solved breakaways, crossings and asymptotes" {
    json '.locus | (.breakaways[0].re | near((3 | sqrt)/3 - 1)) and (.breakaways | length == 1) and
        (.crossings[0] | .gain == 6 and (.omega | near(2 | sqrt))) and
        .asymptotes == {centre: -1, angles: [60, 180, 300]}' \
        msd-poles -e 'K/(s*(s + 1)*(s + 2))' --feedback --locus K --plot locus.png
    [ -s locus.png ]
}

@test "modes come in symbols" {
    json '.modes[0].omega_squared == "0"' msd-modes two-masses.msd --symbolic
    equals '.modes[1].omega_squared' 'k/M + k/m'
    equals '.stiffness[0][1]' '-k'
}

@test "a job too large in symbols says what to keep" {
    network symbolic 12 >large.msd
    fails 3 '--keep' msd-step large.msd --symbolic
}
