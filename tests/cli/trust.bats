#!/usr/bin/env bats
# Questions that are easily answered wrongly. Each value comes from a closed form.
load common

# formula_at T: the value of the decimal formula in output.txt, exactly as it is printed.
formula_at() {
    python3 "$SOURCE/tests/cli/printed.py" "$1" <output.txt
}

@test "a square wave acts between the rows" {
    # Each half period adds or removes exp(t - 1) at its ends.
    json '.columns.y[1] | near([range(7) | pow(-1; .)*(1 - (. * 3.141592653589793/20 - 1 | exp))] | add)' \
        msd-sim -e '1/(s + 1)' --drive 'step(sin(20*t))' --dt 1 --until 1
}

@test "a limit acts between the rows" {
    json '.columns.y[1] | near(0.5*0.5/2 + 2.5*0.5)' \
        msd-sim -e '1/s' --drive t --limit 0.5 --dt 3 --until 3
}

@test "a shock, a chirp and a narrow pulse are not stepped over" {
    json '.summary.y.final | near(2*0.011/3.141592653589793)' \
        msd-sim -e '1/s' --drive 'halfsine(t - 1, 0.011)' --summary --until 10 --dt 5
    json '.summary.y.final | near(1e-4*1.772453850905516)' \
        msd-sim -e '1/s' --drive 'exp(-((t - 3.3)/1e-4)^2)' --summary --until 10 --dt 5
    # Up to 1, sin(pi t^2/2) integrates to Fresnel's S(1).
    json '.check.passed and (.summary.y.final | near(0.4382591473903548))' \
        msd-sim -e '1/s' --drive 'chirp(t, 0, 0.5, 1)' --summary --until 2 --check
}

@test "a summary is of the whole motion" {
    json '.summary.u | (.rms | near(0.5 | sqrt)) and (.max | near(1)) and (.mean | fabs) < 1e-9' \
        msd-sim -e '1/(s + 1)' --drive 'sin(200*pi*t)' --summary --from 1 --until 2 --dt 1
}

@test "the default run takes in a late step, a fast drive and a slow pole" {
    json '.columns.y[-1] > 0.98' msd-sim -e '1/(s + 1)' --drive 'step(t - 50)'
    json '.columns.t[1] < 0.01/8' msd-sim -e '1/(s + 1)' --drive 'sin(200*pi*t)'
    json '.columns.y[-1] > 0.98' msd-sim -e '1/((1e-9*s + 1)*(1e3*s + 1))'
}

@test "a check can fail" {
    fails 1 'cross-check failed' msd-sim one-mass.msd --method euler --dt 0.01 --until 1 --check
}

@test "the coefficients of a long chain simulate as the chain does" {
    network chain 25 >chain.msd
    json true msd-tf chain.msd --numeric
    jq -r '.transfer_functions[0] | [.num, .den] | map(reverse | to_entries
        | map("\(.value)*s^\(.key)") | join(" + ")) | "(\(.[0]))/(\(.[1]))"' result.json >ratio.msd
    json true msd-sim chain.msd --dt 50 --until 100
    json ".columns.y[2] | near($(jq '.columns.x25[2]' result.json); 1e-8)" \
        msd-sim ratio.msd --dt 50 --until 100
}

@test "ill-conditioned stepping is right or refused" {
    json '.responses[0].check.passed' msd-step -e '1/(s + 1)^90' --check
    fails 3 'rounding' msd-sim -e '1/(s^2 + s/5 + 1)^12' --method rk4
    fails 2 'pole' msd-sim -e '1/(s - 20)' --method trapezoid --dt 0.1000000000000001 --until 1
}

@test "irrational values keep their multiplicities, regimes and verdicts" {
    for b in '2*sqrt(20)' '4*sqrt(5)' 'sqrt(80)'; do
        json '.system | .poles[0].multiplicity == 2 and (.second_order.regime | test("critical"))' \
            msd-poles one-mass.msd --set "b=$b"
    done
    json '.system.second_order.regime == "overdamped"' \
        msd-poles one-mass.msd --set 'b=2*sqrt(20) + 1e-30'
    json '.system.verdict == "marginal"' msd-poles -e 's^3 + pi*s^2 + sqrt(2)*s + pi*sqrt(2) = 0'
    json '[.responses[0].terms[].power] | max == 2' \
        msd-step -e '1/(s^2 + 2)' --drive 'sin(sqrt(2)*t)'
}

@test "a formula is right as it is printed" {
    for b in 8.94427191 8.9442719 8.944272 8.945 '2*sqrt(20)'; do
        json true msd-sim one-mass.msd --set "b=$b" --dt 0.3 --until 0.3
        msd-step one-mass.msd --set "b=$b" >output.txt
        jq -e "(.columns.x[1] - $(formula_at 0.3) | fabs) < 1e-4*0.05" result.json
    done
    msd-step -e '1/(s + 200)' --format json | grep -F '"final": 0.005,'
}

@test "a characteristic equation is taken as one, and so is a bare polynomial" {
    json '.system.right == 2' msd-poles -e 's^3 + s^2 + 2*s + 8 = 0'
    json '.system.right == 2' msd-poles -e 's^3 + s^2 + 2*s + 8'
    json '.system.verdict == "unstable"' msd-poles -e 'K/(s - 1 + K)' --set K=0
}

@test "max and min are given where the peak is only approached" {
    # It falls from 1 before t = 0 to 0, by way of 2 exp(-t) - exp(-3 t).
    json '.responses[0].metrics | (.max | near(4/3*(2/3 | sqrt))) and .min == 0 and .min_time == null' \
        msd-step -e "y'' + 4*y' + 3*y = 0; y(0) = 1, y'(0) = 1"
}

@test "damping behind a massless node is right or flagged" {
    local start='mass 1 at x; node z; damper 1 from z to ground; spring 1 from x to ground'
    json '(.modes[0].zeta | near(0.25)) and (.coupled | not)' \
        msd-modes -e "$start; damper 1 from x to z"
    json '.coupled' msd-modes -e "$start; spring 1e6 from x to z"
}

@test "a gain margin at zero frequency is listed" {
    json '.responses[0].margins.gain_at_zero == 0.5' msd-freq -e '2/(s - 1)' --margins
}

@test "a closed standard output does not become the saved file" {
    run -2 bash -c 'msd-sim one-mass.msd --save x.mat >&-'
    [ ! -e x.mat ]
}

@test "a heat map is drawn over a narrow or empty range" {
    for range in 1000000000:1000000001:3 1:1:3; do
        msd-sweep one-mass.msd --vary "k=$range" --vary b=1:2:3 --plot map.png >/dev/null
        [ -s map.png ] && rm map.png
    done
}

# Each of the ten crests is above 0.9 for 2 acos(0.9) of its phase.
@test "a pulse at each crest of a sine or a cosine is found, inside one step" {
    for wave in 'sin(20*pi*t)' '-sin(20*pi*t)' '-cos(20*pi*t)' 'cos(20*pi*t)'; do
        json '.columns.y[1] | near((0.9 | acos)/(4*(1 | atan)))' \
            msd-sim -e 1/s --drive "step($wave - 0.9)" --dt 1 --until 1
    done
}
