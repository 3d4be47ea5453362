#!/usr/bin/env bats
# Bodies, energies, materials and parts.
load common

ONE='input f; mass 1 at x; force f on x'

@test "the equations of a pendulum on a cart are the book's" {
    local at=(M=2 m=3 l=0.7 g=9 k=5 c=4 f=6 x=0.2 "x'=0.3" th=0.8 "th'=1.1")
    json '.equations.coordinates == ["x", "th"]' msd-tf cart-pendulum.msd --equations
    worth '.equations.mass[0][0]' 'M + m' "${at[@]}"
    worth '.equations.mass[0][1]' 'm*l*cos(th)' "${at[@]}"
    worth '.equations.mass[1][1]' 'm*l^2' "${at[@]}"
    worth '.equations.force[0]' "f - k*x - c*x' + m*l*sin(th)*th'^2" "${at[@]}"
    worth '.equations.force[1]' '-m*g*l*sin(th)' "${at[@]}"
    msd-tf cart-pendulum.msd --equations --explain >working.txt
    grep -qF '∂V/∂th = l m g sin(th)' working.txt
    [ "$(wc -L <working.txt)" -le 80 ]
}

@test "a double pendulum has the frequencies sqrt(g (2 -+ sqrt 2))" {
    json '(.modes[0].omega | near(9.81*(2 - (2 | sqrt)) | sqrt))
        and (.modes[1].omega | near(9.81*(2 + (2 | sqrt)) | sqrt))' \
        msd-modes double-pendulum.msd --linearize --init th1=0,th2=0
}

@test "energy balances in a mechanism with friction and a stop" {
    json '.columns | [.kinetic, .potential, .dissipated, .work] | transpose
        | (map(.[0] + .[1] + .[2] - .[3]) | max - min < 1e-7) and .[-1][2] > 0.1' \
        msd-sim -e "$(cat cart-pendulum.msd)" -e 'friction 1 from x to ground' \
        -e 'stop 100 from th to ground gap 0.2' --drive '10*sin(4*t)' --until 5 --energy
}

@test "a chaotic motion gets its summary and its report" {
    json '.summary.th1.max >= 1' msd-sim double-pendulum.msd --summary
    msd-report cart-pendulum.msd --save cart.html
    [ "$(grep -c 'Left out' cart.html)" -eq 0 ]
}

@test "a body on level mounts bounces, pitches and rolls apart, and its masses add up" {
    local body='body B mass 10 inertia (1, 2, 2.5)' a b
    for a in 0.5 -0.5; do
        for b in 0.2 -0.2; do
            body+="; spring (100, 200, 400) from B($a, $b, 0) to ground"
        done
    done
    json '[.modes[].omega | . * . | round] == [40, 64, 80, 86, 160, 200]
        and (.modes[4].effective_mass | near(10))' msd-modes -e "$body" --direction z
    json '([.modes[].effective_mass] | add | near(180))
        and all(.modes[]; .energy_shares | add | near(1))' msd-modes engine-on-mounts.msd --direction y
}

@test "a loss factor makes the stiffness complex" {
    json '.responses[0].samples | (.re[0] | near(-21/441.16)) and (.im[0] | near(-0.4/441.16))' \
        msd-freq -e "$ONE; spring 4 from x to ground loss 0.1" --at 5
    json '.responses[0].peak | (.gain | near(2.5; 1e-7)) and (.omega | near(2; 1e-6))' \
        msd-freq -e "$ONE; spring 4 from x to ground; damping structural 0.1"
    fails 2 'viscous' msd-sim engine-on-mounts.msd
    fails 2 'viscous' msd-poles engine-on-mounts.msd
}

@test "each mode gets its own damping ratio, and the last holds for the rest" {
    json '[.modes[].zeta*1000 | round] == [20, 30, 50, 50]' msd-modes isolated-building.msd --linearize
    json '[.events[].state][0:2] == ["yield", "elastic"]' \
        msd-sim isolated-building.msd --drive '3*sin(5*t)' --until 2 --events
}

@test "an include is read from the including file's folder, and an error names the way there" {
    mkdir kit
    echo 'include "mount.msd"' >kit/all.msd
    printf 'part mount(p, k)\n    spring k from p to ground\nend\n' >kit/mount.msd
    printf 'include "kit/all.msd"\n%s\na: mount(x, 4)\n' "$ONE" >machine.msd
    json '.modes[0].omega | near(2)' msd-modes machine.msd
    sed -i 's/spring k/spring k + 1 [m] + 1 [kg]/' kit/mount.msd
    fails 2 'mount.msd' msd-modes machine.msd
    grep -q 'machine.msd:3' errors.txt
}

@test "what no mechanism can be is an error, with its place" {
    echo 'include "self.msd"' >self.msd
    fails 2 'self.msd:1:.*itself' msd-tf self.msd
    fails 2 'itself' msd-tf -e 'part p(a); q: p(a); end; mass 1 at x; r: p(x)'
    fails 2 ':1:.*inertia' msd-sim -e "node a, b; kinetic a'^2/2; potential a^2 + b^4"
    fails 2 ':1:.*inertia' msd-modes -e 'body B mass 1 inertia (1, 1, 5)'
    fails 2 ':1:' msd-sim -e 'node a; mass 1 at (a, 0); spring 1 from (a, 0) to (0, 1, 2)'
    fails 2 'at t = 1\.0.*meet|at t = 1 .*meet|at t = 0\.99.*meet' \
        msd-sim -e "node a; mass 1 at (a, 0); spring 1e-9 from (a, 0) to (1, 0); init a' = 1" --until 2
    fails 2 'at t = .*singular' \
        msd-sim -e "node q; mass 1 at (sin(q), 0); init q' = 1" --until 2
}

@test "a sample or a delay that is too short is refused at once" {
    fails 3 ':1:.*samples' msd-sim -e "x'' + x = sample(x, 1e-9); init x = 1" --until 10
    fails 3 ':1:.*delay' msd-sim -e "x'' + x = delay(x, 1e-9); init x = 1" --until 10
}
