#!/usr/bin/env bats
# Nonlinear models through the tools.
load common

PENDULUM="input T; m*l^2*th'' + b*th' + m*g*l*sin(th) = T"

@test "the nonlinear examples pass their cross-check" {
    msd-sim pendulum.msd --drive 0 --summary --check
    msd-sim stick-slip.msd --until 10 --summary --check
    msd-sim car-with-stops.msd --drive '0.1*halfsine(t, 0.1)' --until 3 --summary --check
    msd-sim sampled-controller.msd --summary --check
}

@test "stick and slip come when the closed form says" {
    # It breaks away at 6/(200*0.02) s, and slips for (2 pi - 2 atan(5))/10 s.
    json '(.events[0] | (.t | near(1.5)) and .state == "slip" and .element == "floor") and
          (.events[1] | (.t | near(1.5 + (8*(1 | atan) - 2*(5 | atan))/10)) and .state == "stick")' \
        msd-sim stick-slip.msd --until 2 --events
    msd-sim stick-slip.msd --until 2 --events | grep -E '1.5 +slip +floor'
    msd-sim stick-slip.msd --until 2 --events --format csv | grep -x '1.5,floor,slip'
}

@test "a stuck mass does not move by one bit" {
    json '.summary.x.peak == 0' msd-sim --drive '0.999*sin(3*t)' --until 1000 --summary \
        -e 'input f; mass 0.3 at x; force f on x; friction 1 from x to ground'
}

@test "a table is straight between its rows and beyond them, and in t is a log" {
    printf 'u (mm),F (kN)\n0,0\n10,1\n20,4\n' >curve.csv
    json '.columns.y | (.[0] | near(-500)) and (.[2] | near(2500)) and (.[3] | near(5500))' \
        msd-sim -e 'input u; output y = table(@curve.csv, u)' --drive '0.01*t - 0.005' --si --dt 1 --until 3
    printf 't,f\n0,2\n1,4\n' >push.csv
    json '.columns.x == [0, 0, 3, 7]' msd-sim -e "x' = table(@push.csv, t - 1)" --dt 1 --until 3
    json '.columns.x == [0, 0, 3, 7]' msd-sim -e "input f; x' = f" --drive 'table(@push.csv, t - 1)' --dt 1 --until 3
    printf '0,0\n2,1\n1,4\n' >folded.csv
    fails 2 'folded.csv:3: .*rise or fall' msd-sim -e "x' = table(@folded.csv, x)"
}

@test "motion that cannot go on says when and why" {
    fails 2 't = 1 .*blows up' msd-sim -e "x' = x^2; init x = 1" --until 2
    fails 2 't = 0.6137.*domain' msd-sim -e "h' = -sqrt(h) - 1; init h = 1" --until 2
    fails 2 't = 0 .*no unique next state' msd-sim -e "x' = sign(x)"
    fails 2 'beyond this rigid stop' msd-sim -e 'mass 1 at x; stop rigid from x to ground gap 1 restitution 0; init x = 2'
    fails 2 '1:39: .*add a mass or a damper' msd-sim -e 'node p; input r; spring 1 from r to p;friction 1 from p to ground'
    fails 2 'needs a smooth model' msd-sim stick-slip.msd --method rk4
}

@test "slips in a contact are named" {
    fails 2 "expected 'gap'" msd-sim -e 'mass 1 at x; stop 5 from x to ground'
    fails 2 "expected 'restitution'" msd-sim -e 'mass 1 at x; stop rigid from x to ground gap 1'
    fails 2 'from 0 to 1' msd-sim -e 'mass 1 at x; stop rigid from x to ground gap 1 restitution 2'
    fails 2 'less than sliding' msd-sim -e 'mass 1 at x; friction 2 from x to ground static 1'
    fails 2 'this gap must be in m' msd-sim -e 'mass 1 kg at x; stop 5 N/m from x to ground gap 1 s'
    fails 2 'friction must be in N' msd-sim -e 'mass 1 kg at x; friction 5 N/m from x to ground'
}

@test "the new words still name parameters" {
    json '.transfer_functions[0].den == ["1", "stop + gap"] or .transfer_functions[0].den == ["1", "gap + stop"]' \
        msd-tf -e "input friction; x' + (stop + gap)*x = friction"
    json '.transfer_functions[0].num == ["stop"]' msd-tf -e 'param stop; stop'
}

@test "chaos fails the check, and the time is given" {
    fails 1 'agrees until t = [0-9]{2}([0-9]|\.[0-9])?,' msd-sim -e "input f; x'' + 0.05*x' + x^3 = f" \
        --drive '7.5*cos(t)' --until 500 --summary --check
}

@test "linearising gives symbols where the equilibrium is exact" {
    fails 2 'give --linearize' msd-tf -e "$PENDULUM"
    json '.equilibrium.th == 0' msd-tf -e "$PENDULUM" --linearize
    equals '.transfer_functions[0].den[2]' 'm*g*l'
    json '.equilibrium.th | near(4*(1 | atan))' msd-tf -e "$PENDULUM" --linearise --about th=3
    equals '.transfer_functions[0].den[2]' '-m*g*l'
    json true msd-tf --linearize -e "input f; m*x'' + c*x'*abs(x') + k*x = m*g + f"
    equals '.equilibrium.x' 'm*g/k'
    msd-tf pendulum.msd --linearize --explain | grep -F 'sin(th) = d_th'
}

@test "linearising finds the nearest equilibrium, or says why not" {
    json '.equilibrium.th == 0' msd-poles -e "th'' + sin(th) = 0; init th = 1.55" --linearize
    json '(.equilibrium.th | near(0.5 | asin)) and (.system.poles[0].im | fabs | near(0.75 | sqrt | sqrt))' \
        msd-poles -e "input T; th'' + sin(th) = T" --about T=0.5
    json '.equilibrium.x | near(pow(2; 1/3))' msd-poles -e "x'' + x^3 = 2" --linearize
    fails 2 'no equilibrium was found' msd-poles -e "x' = 1 + x^2" --linearize
    fails 2 'corner' msd-poles car-with-stops.msd --linearize
    fails 2 'friction' msd-poles stick-slip.msd --linearize
    fails 2 'varies with t' msd-poles -e "x'' + cos(t)*x = 0" --linearize
}

@test "every linear tool takes a linearised model" {
    for tool in msd-step msd-freq msd-modes 'msd-sweep --vary l=0.5:1:3 --measure peak_gain'; do
        # shellcheck disable=SC2086 # the words of a command
        $tool pendulum.msd --linearize >output.txt
    done
    json '.columns.dc_gain[1] | near(1/9.81)' msd-sweep pendulum.msd --linearize --vary l=0.5:1:2 --measure dc_gain
}

@test "a bent resonance has three orbits between its jumps" {
    # These amplitudes were found by another program.
    local duffing="input f; x'' + 0.1*x' + x + 0.5*x^3 = f"
    json '.responses[0].orbits | map(.stable) == [true, false, true] and
          (.[0].amplitude | near(0.32737463184; 1e-7)) and (.[1].amplitude | near(1.91648297892; 1e-7))' \
        msd-freq -e "$duffing" --amplitude 0.5 --at 1.6
    [ "$(msd-freq -e "$duffing" --amplitude 0.5 --from 0.6 --plot curve.svg | grep -c '^ *jump')" = 2 ]
    grep -q unstable curve.svg
    fails 2 'friction' msd-freq -e 'input f; mass 1 at x; force f on x; friction 1 from x to ground' --amplitude 2
}

@test "a phase portrait adds the rate, and draws it" {
    msd-sim pendulum.msd --drive 0 --phase th --plot phase.svg >rows.csv
    grep -Fxq "t,th,th',T" rows.csv
    grep -q '>start<' phase.svg
    fails 2 "no column 'tq'" msd-sim pendulum.msd --phase th,tq --plot phase.svg
}
