#!/usr/bin/env bats
# Margins as measures, state feedback, sampled loops, and C for a controller.
load common

TWINS="input u; x'' + 4*x = u; y'' + 4*y = u; output x"

# runs_like_simulation MODEL PERIOD OPTION...: the C, under a unit step, gives msd-sim's rows.
runs_like_simulation() {
    msd-tf -e "$1" --discrete "$2" "${@:3}" --format c --name filter >filter.c
    cat >main.c <<'END'
#include "filter.c"
#include <stdio.h>

int main(void)
{
    filter_state state;
    double u[filter_inputs] = {1}, y[filter_outputs];
    filter_reset(&state);
    for (long k = 0; k <= 100000; k++) {
        filter_step(&state, u, y);
        if (k % 10000 == 0)
            printf("%.17g\n", y[filter_outputs - 1]);
    }
    return 0;
}
END
    cc -std=c99 -pedantic -Wall -Wextra -Werror -ffreestanding -c filter.c
    [ -z "$(nm -u filter.o)" ]
    cc -std=c99 -Wall -Wextra -Werror main.c -o filter
    ./filter | jq -s . >ours.json
    json "[.columns[\"$COLUMN\"], $(cat ours.json)] | transpose | length == 11 and all(.[0] - .[1] | fabs < $ALLOWED)" \
        msd-sim -e "$1" --dt "10000*$2" --until "100000*$2"
}

@test "a tuning through a delay reports what a full run of its design gives" {
    loop='K*exp(-0.3*s)/(s*(s + 2))'
    msd-tune -e "$loop" --feedback --vary K=0.5:5 --minimize settling_time --format json >best.json
    gain=$(jq .parameters.K best.json)
    # It is the design whose peak just touches the band.
    json '(.summary.y.max - 1.02 | fabs) < 1e-5' msd-sim -e "$loop" --feedback --set K="$gain" --summary --until 30
}

@test "the margins of K/(s (s + 1)) are its closed forms, and an unstable loop has none" {
    json '.columns | (.crossover[0] | near(1)) and (.phase_margin[0] | near(45)) and .gain_margin[0] == null
        and (.delay_margin[0] | near(1 | atan))' \
        msd-sweep -e 'K/(s*(s + 1))' --feedback --vary 'K=sqrt(2):2:2' --measure phase_margin,crossover,gain_margin,delay_margin
    json '.columns | (.gain_margin[0] | near(8)) and .gain_margin[1] == null and .phase_margin[1] == null
        and (.peak_sensitivity[0] | near(9/7))' \
        msd-sweep -e 'K/(s + 1)^3' --feedback --vary K=1:9:2 --measure gain_margin,phase_margin,peak_sensitivity
    json '.columns.bandwidth[0] | near(3)' msd-sweep -e 'K/s' --feedback --vary K=3:3:1 --measure bandwidth
    fails 2 'break VAR' msd-sweep -e 'K/s' --vary K=1:2:2 --measure phase_margin
}

@test "a limit on a margin may have a unit, and a parameter keeps its name" {
    local loop=(-e "input r; var u; u = K*(r - y); y' = delay(u, 0.1)" --break u --vary K=1:100 --maximize K)
    json '.parameters.K | near((1 | atan)/0.1; 1e-6)' msd-tune "${loop[@]}" --subject-to 'phase_margin > 45'
    json '.parameters.K | near((1 | atan)/0.1; 1e-6)' msd-tune "${loop[@]}" --subject-to 'phase_margin > 45 deg'
    json '.parameters.K | near(8*(1 | atan); 1e-6)' msd-tune "${loop[@]}" --subject-to 'crossover < 1 Hz'
    json '.parameters.K | near(8*(1 | atan); 1e-6)' msd-tune "${loop[@]}" --subject-to 'crossover < 1' --hz
    json '.columns.bandwidth == [7]' msd-sweep -e 'param bandwidth = 7; K/(s + bandwidth)' --vary K=1:1:1 --measure bandwidth
}

@test "the peak sensitivity with a delay is the highest of 1/|1 + L|" {
    msd-freq -e "input r; var e; e = r - y; y' = delay(e, 0.7); output e" --format json >closed.json
    json ".columns.peak_sensitivity[0] | near($(jq '.responses[0].peak.gain' closed.json))" \
        msd-sweep -e 'K*exp(-0.7*s)/s' --feedback --vary K=1:1:1 --measure peak_sensitivity
}

@test "step metrics of a loop with a delay do not depend on where its run ends" {
    local sweep=(msd-sweep servo.msd --vary kp=4:4:1 --measure 'overshoot,settling_time')
    "${sweep[@]}" --until 5 --format json >long.json
    json "(.columns.overshoot[0] | near($(jq '.columns.overshoot[0]' long.json); 1e-7))
        and (.columns.settling_time[0] | near($(jq '.columns.settling_time[0]' long.json); 1e-6))" "${sweep[@]}"
}

@test "gains come in symbols, with their working" {
    json '.controllable == 2' msd-design one-mass.msd --symbolic --place=-a+w*i,-a-w*i --observer=-p,-p
    worth '.exact.K[0][0]' 'm*(a^2 + w^2) - k' m=2 a=3 w=5 k=7 b=11
    worth '.exact.K[0][1]' '2*m*a - b' m=2 a=3 w=5 k=7 b=11
    worth '.exact.L[0][0]' '2*p - b/m' m=2 p=3 k=7 b=11
    msd-design one-mass.msd --place=-4+4i,-4-4i --explain --plot design.png | grep -qF 'p(s) = s^2 + 8 s + 32'
    [ "$(head -c 4 design.png | tail -c 3)" = PNG ]
}

@test "the model with its controller has the poles of both gains" {
    for model in one-mass.msd '-e1/(s^2 + 1)' '-eparam m = 2 lb, k = 3 lbf/in, K1_1 = 1; input r; mass m at x; spring K1_1*k from x to ground; force r on x'; do
        msd-design "$model" --place=-1,-2 --observer=-3,-4 --format msd >closed.msd
        json '[.system.poles[].re*1e6 | round] == [-1e6, -2e6, -3e6, -4e6]' msd-poles closed.msd
    done
}

@test "a regulator from the tangent holds up the nonlinear pendulum" {
    msd-design cart-pendulum.msd --about th=pi --lqr 100,1,100,1 --observer=-20,-21,-22,-23 --format msd >upright.msd
    json '.columns.th[-1] | near(4*(1 | atan); 1e-6)' msd-sim upright.msd --init th=3.1 --drive 0 --until 30
}

@test "a design that cannot be had says why" {
    fails 2 'needs as many poles' msd-design one-mass.msd --place=-1
    fails 2 'add -1 - 2\*i' msd-design one-mass.msd --place=-1+2i,-3
    fails 2 '±2i cannot be driven' msd-design -e "$TWINS" --place=-1,-2,-3,-4
    fails 2 '±2i cannot be seen' msd-design -e "$TWINS" --observer=-1,-2,-3,-4
    fails 2 'will not decay' msd-design -e "$TWINS" --lqr 1,1,1,1
    fails 2 "weight of x' is -1" msd-design one-mass.msd --lqr 1,-1
    fails 2 'effort of f is 0' msd-design one-mass.msd --lqr 1,1 --effort 0
    fails 2 'cost nothing' msd-design -e "input u; x'' = u" --lqr 0,1
    msd-design -e "$TWINS" | grep -q 'cannot be driven'
}

@test "a sampled loop has poles in z, and its own errors" {
    json '.system | .period == 0.5 and (.poles[0].re | near(2*(-0.5 | exp) - 1)) and (.poles | length) == 1' \
        msd-poles -e "y' + y = -sample(y, 0.5)"
    json '.system.verdict == "stable" and (.system.poles | length) == 3' msd-poles sampled-controller.msd --linearize
    json '.columns.verdict == ["stable", "marginal", "unstable"]' \
        msd-sweep -e "y' = -sample(k*y, 1)" --vary k=1:3:3 --measure verdict
    fails 2 ':1:.*0.2 s.*0.1 s' msd-poles -e "y' = -sample(y, 0.1) - sample(y, 0.2)"
    fails 2 'held signal' msd-poles -e "y' = -sample(y, 0.1) - delay(y, 0.2)"
    fails 2 'Nyquist' msd-freq -e "input r; y' = sample(r - y, 0.1)" --at 40
    fails 2 'two continuous parts' msd-freq -e "input r; var v; v' + v = sample(r - y, 0.1); y' = v" --break v --margins
}

@test "prewarping makes Tustin's rule exact at its frequency" {
    # There z = i, and the response of w/(s + w) is (1 - i)/2, which is that of (z + 1)/(2 z).
    json '.transfer_functions[0] | (.num | map(tonumber) | all(near(0.5))) and (.den[1] | tonumber | fabs < 1e-15)' \
        msd-tf -e 'param w = 2*pi*25; w/(s + w)' --discrete 10ms --method tustin --prewarp 25Hz
    fails 2 Nyquist msd-tf -e '1/(s + 1)' --discrete 10ms --method tustin --prewarp 50Hz
}

@test "the C compiles cleanly, and keeps its digits at a short period" {
    COLUMN=y ALLOWED=1e-11 runs_like_simulation '1/(s + 1)^8' 0.0002
    COLUMN=int ALLOWED=1e-11 runs_like_simulation "input θ, double; mass 1 at x; spring 4 from x to ground; force θ + double on x; output x, int = x''" 0.0001
    grep -q 'filter_input_theta' filter.c
    COLUMN=y ALLOWED=1e-4 runs_like_simulation '(s + 3)/(s^2 + s + 1)' 0.00005 --method tustin --prewarp 1
    COLUMN=y ALLOWED=1e-15 runs_like_simulation 'input u; var y; y = 3*u' 1
    fails 2 'letters' msd-tf one-mass.msd --discrete 1 --format c --name 'a;b'
    fails 2 'needs numbers' msd-tf -e '1/(s + a)' --discrete 1 --format c
}
