#!/usr/bin/env bats
# Each example against a transfer function derived by hand.
load common

# holds MODEL ORDER RATIO VERDICT [OPTION]...
holds() {
    json ".transfer_functions[0].den | length == $2 + 1" msd-tf "$1.msd" "${@:5}"
    equals '.transfer_functions[0]' "$3"
    json ".system.verdict == \"$4\"" msd-poles "$1.msd"
    json 'all(.responses[]; .check.passed and .check.max_error < 1e-14)' msd-step "$1.msd" --check
}

@test "one mass" {
    holds one-mass 2 '1/(m*s^2 + b*s + k)' stable
    json true msd-tf one-mass.msd --full
    equals '.outputs[0].initial' "(m*x(0)*s + b*x(0) + m*x'(0))/(m*s^2 + b*s + k)"
    json '.system.second_order | (.zeta | near(2)) and .regime == "overdamped"' \
        msd-poles one-mass.msd --set k=1,b=4
}

@test "hanging mass" {
    holds hanging-mass 2 '1/(m*s^2 + b*s + k)' stable
    json true msd-tf hanging-mass.msd --full
    equals '.outputs[0].load' 'm*g/s/(m*s^2 + b*s + k)'
    equals '.outputs[0].equilibrium' 'm*g/k'
    diff <(msd-step hanging-mass.msd --deviation --format csv) \
        <(msd-step one-mass.msd --set m=2,b=3,k=50 --format csv)
}

@test "two masses" {
    holds two-masses 4 '(b*s + k)/(M*m*s^4 + (M + m)*b*s^3 + (M + m)*k*s^2)' unstable
    json '.system.poles[0] | .re == 0 and .im == 0 and .multiplicity == 2' msd-poles two-masses.msd
    json '.outputs[0].equilibrium == null' msd-tf two-masses.msd --full
}

@test "massless point, also as the limit of a small mass" {
    holds massless-point 3 'k/(b*m*s^3 + k*m*s^2 + b*k*s)' marginal
    json '.system.axis == 1 and (.transfer_functions[0].stable | not)' msd-poles massless-point.msd
    sed 's/^node.*/mass small at y/' massless-point.msd >small.msd
    diff <(msd-tf small.msd --set small=0) <(msd-tf massless-point.msd)
}

@test "position input" {
    holds position-input 3 'k1*b*s/(b*m*s^3 + m*k1*s^2 + (b*k1 + b*k2)*s + k1*k2)' stable
}

@test "first order" {
    holds first-order 1 'b/(s + a)' stable
    json '.responses[0].samples.y[0] | near(1.5 - 0.5*(-2 | exp))' msd-step first-order.msd --at 1
}

@test "quarter car" {
    local u='(bs*s + ks)' w='(bt*s + kt)'
    holds quarter-car 4 "$u*$w/((mb*s^2 + $u)*(mw*s^2 + $u + $w) - $u^2)" stable
    json '.responses[0].impulses == [1502]' msd-step quarter-car.msd --output tyre --drive 0.1
}

@test "half car: with equal ends, it bounces as a quarter car does" {
    local u='(b*s + kf)'
    sed 's/kr = 42000/kr = kf/; s/c = 1.5/c = a/' half-car.msd >even.msd
    holds even 4 "kt*$u/2/((m/2*s^2 + $u)*(mw*s^2 + $u + kt) - $u^2)" stable
    json '.system.left == 8' msd-poles half-car.msd
    json 'all(.responses[]; .check.passed) and (.responses[1].metrics.final | near(1/2.7))' \
        msd-step half-car.msd --check
}

@test "absorber" {
    local u='(2*zeta*mu/(1 + mu)*s + mu/(1 + mu)^2)'
    holds absorber 4 "1/(s^2 + 1 + $u*mu*s^2/(mu*s^2 + $u))" stable
    # Den Hartog's fixed points are at sqrt(1 + 2/mu), just below the true peak.
    json '.exact == false and (.responses[0].peak.gain | . > (41 | sqrt) and near(41 | sqrt; 0.002))' \
        msd-freq absorber.msd
}

@test "geared drive" {
    local u='(c*s + k)' pid='K*(20 + 40/s + s/2/(s/500 + 1))'
    local plant="$u/N/((Jm*s^2 + bm*s + $u/N^2)*(Jl*s^2 + $u) - $u^2/N^2)"
    holds geared-drive 6 "1/(1 + 1/($pid*$plant))" stable
    json '.range.intervals | length == 1 and (.[0][0] | near(0.2579437491312063))
        and (.[0][1] | near(0.5528173942995172))' msd-poles geared-drive.msd --range K
}

@test "five-storey frame" {
    local r='(m*s^2/(c*s + k))'
    holds building 10 "(1/(1 + 15*$r + 35*$r^2 + 28*$r^3 + 9*$r^4 + $r^5) - 1)/s^2" stable
    json '(.modes[0].omega | near(2*(5482/45 | sqrt)*((1 | atan)*2/11 | sin)))
        and ([.modes[].effective_mass] | add | near(225000))' msd-modes building.msd
}

@test "ring-down: one command recovers the values that the log was made from" {
    json '.converged and ([.parameters[]] | [., [0.35, 42, -80, 310, 12]] | transpose
        | all(((.[0].value - .[1]) | fabs) < 3*.[0].std_error))' \
        msd-fit ring-down.msd ring-down.csv --fit b,k,x0,v0,offset
    json '.system.verdict == "stable"' msd-poles ring-down.msd --set "$(jq -r .set result.json)"
}

@test "tour.c" {
    "$BUILD/examples/tour" >tour.txt
    grep -qxF 'X/F = 1/(m*s^2 + b*s + k)' tour.txt
    grep -qxF "$(awk 'BEGIN { t = atan2(0, -1)/sqrt(19.75)
        printf "overshoot %.9g%% at t = %.9g", 100*exp(-t/2), t }')" tour.txt
}

@test "tune-plant.c measures within 0.1% of theory" {
    "$BUILD/examples/tune-plant" | awk '
        /^k =/ { k = $3; c = $7; zeta = c/(2*sqrt(k)); period = 2*atan2(0, -1)/sqrt(k) }
        /settling/ { want = 20/k }
        / damped/ { want = period/sqrt(1 - zeta^2) }
        /undamped/ { want = period }
        /ratio/ { want = zeta }
        /^  [a-z]/ { good += ($(NF - 1)/want - 1)^2 < 1e-6 && ($NF/want - 1)^2 < 1e-6 }
        END { exit good != 12 }'
}

@test "lift-pendulum.c ends at its target, where the torque is m g l sin(th)" {
    "$BUILD/examples/lift-pendulum" | awk '
        END { exit !($1 == 12 && ($2 - 2)^2 < 1e-10 && ($3 - 9.81*0.5*sin(2))^2 < 1e-10) }'
}
