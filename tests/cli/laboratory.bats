#!/usr/bin/env bats
# From measurements to a qualified design. Each expected value is a closed form.
load common

CHAIN='input f; force f on x1; mass 1 at x1; mass 1 at x2; spring k1 from x1 to ground
    spring k2 from x2 to x1; damping rayleigh 2, 1e-4'
MOUNT="input u; mass 10 kg at x; spring k from x to u; damper b from x to u
    param k = 40 N/mm, b = 100 N*s/m; output acc = x'', rel = x - u"
ROTOR="param speed = 300; 0.02*a'' + 0.03*speed*b' + 4000*a = 0; 0.02*b'' - 0.03*speed*a' + 4000*b = 0"

@test "a smooth input is found to be so, and a held or a straight one too" {
    laboratory sine log.csv
    json '.between_rows == "smooth" and (.parameters.k.value | near(8000; 1e-4)) and (.parameters.b.value | near(24; 1e-3))' \
        msd-fit one-mass.msd log.csv --fit m,b,k
    for way in held:--hold straight:--si; do
        msd-sim one-mass.msd --set m=2,b=24,k=8000 --drive @log.csv:f "${way#*:}" --dt 0.005 >made.csv
        json ".between_rows == \"${way%:*}\" and (.parameters.k.value | near(8000; 1e-6))" msd-fit one-mass.msd made.csv --fit m,b,k
    done
}

@test "a delay of many radians in a circuit simulator's response" {
    laboratory delayed log.txt
    json '.parameters | (.T.value | near(0.07; 1e-5)) and (.m.value | near(2; 1e-5))' \
        msd-fit -e 'exp(-T*s)/(m*s^2 + b*s + k)' log.txt --fit m,b,k,T
}

@test "msd-freq's own CSV, backwards, and a gain whose phase stands apart" {
    msd-freq -e "$CHAIN" --set k1=1e4,k2=2e4 --from 10 --to 300 --samples 60 --format csv >own.csv
    json '.parameters.k2.value | near(2e4; 1e-7)' msd-fit -e "$CHAIN" own.csv --fit k1,k2
    { echo 'gain,drive amplitude,omega,phase' && awk -F, '$2 == "x2" { print $6 ",1," $3 "," $7 }' own.csv | tac; } >log.csv
    # Only the phase tells the sign of g.
    json '.parameters.g.value | near(-1; 1e-6)' msd-fit -e "$CHAIN; output y = -g*x2" --set k1=1e4,k2=2e4 log.csv --fit g --column y=gain
}

# omega^2 = 1e4 (3 -+ sqrt 5)/2, and zeta = 1/omega + 5e-5 omega.
@test "a modal test, from columns and from a universal file" {
    laboratory responses log.csv
    laboratory universal log.uff
    for log in log.uff log.csv; do
        json '(.modes[0] | (.omega | near(61.8034; 1e-4)) and (.zeta | near(0.0192705; 0.005)) and (.shape[0] | near(0.618034; 0.002)))
            and (.modes[1] | (.omega | near(161.8034; 1e-4)) and (.shape[1] | near(-0.618034; 0.005)))' msd-fit --modes 2 "$log"
        fails 2 'hold only 2 modes' msd-fit --modes 3 "$log"
        json '.parameters | (.k1.value | near(1e4; 1e-3)) and (.k2.value | near(1e4; 1e-3))' msd-fit -e "$CHAIN" "$log" --fit k1,k2
    done
    msd-fit --modes 2 log.csv --format json --plot fits.png >tested.json
    json '.mac[0][0] > 0.9999 and .mac[0][1] < 1e-4 and .mac[1][1] > 0.9999' \
        msd-modes -e "$CHAIN" --set k1=1e4,k2=1e4 --mac tested.json --plot mac.png
    echo '{"nodes": ["x2", "z", "x1"], "modes": [{"shape": [1, 9, 0]}]}' >tested.json
    json '.mac[0][0] | near((5 + (5 | sqrt))/10)' msd-modes -e "$CHAIN" --set k1=1e4,k2=1e4 --mac tested.json
    fails 2 'two nodes or more' msd-modes two-masses.msd --mac tested.json
}

# With no damping, a step of acceleration a gives a relative motion of (a/w^2)(cos w t - 1).
@test "a base's acceleration, in time and in closed form, and shown in g" {
    json '(.summary.rel.peak | near(2*9.80665/4000)) and (.summary.acc.peak | near(2*9.80665))' \
        msd-sim -e "$MOUNT" --set b=0 --drive "u''=1 [g]" --summary --until 0.1
    msd-sim -e "$MOUNT" --set b=0 --drive "u''=1 [g]" --summary --until 0.1 | grep -E '^ +peak +19.6133 +2 '
    json '.columns["peak(rel)"][0] | near(1/(4000 | sqrt); 1e-7)' \
        msd-sweep -e "$MOUNT" --vary b=0:0:1 --drive "u'=1" --until 0.1 --measure 'peak(rel)'
    msd-step -e "$MOUNT" --set b=0 --drive "u''=4000" --output rel --check
    json '.parameters.k.value | near(4e4; 1e-6)' msd-fit -e "$MOUNT" --fit k --drive "u''=sin(50*t)" \
        <(msd-sim -e "$MOUNT" --drive "u''=sin(50*t)" --until 0.5 --output rel)
    fails 2 'must be|but' msd-sim -e "$MOUNT" --drive "u''=3 [mm]"
}

# Miles: the relative motion's mean square is G/(8 zeta w^3), with zeta w = b/2m.
@test "a spectrum of the base's acceleration" {
    json '.responses[0].rms | near(0.04/(8*5*4000) | sqrt*9.80665; 1e-7)' msd-freq -e "$MOUNT" --psd "u''=0.04 g^2/Hz" --output rel
    json '.columns["random_rms(rel)"][0] | near(0.04/(8*5*4000) | sqrt*9.80665; 1e-7)' \
        msd-sweep -e "$MOUNT" --vary b=100:100:1 --psd "u''=0.04 g^2/Hz" --measure 'random_rms(rel)'
    laboratory universal log.uff
    printf 'PSD (g^2/Hz),Frequency (Hz),note\n0.04,10,top\n0.04,0.25,\n' >psd.csv
    for file in log.uff psd.csv; do
        json '.responses[0].rms | near(0.04*9.75 | sqrt*9.80665)' msd-freq -e 'input u; output y = u' --psd "@$file"
    done
}

# The factors are those of table 3 of ISO 2631-1.
@test "the weightings of whole-body vibration" {
    for case in Wk:1:0.482 Wk:6.3:1.054 Wk:31.5:0.405 Wd:1:1.011 Wd:8:0.253; do
        IFS=: read -r name hertz factor <<<"$case"
        json ".responses[0].rms | near($factor/100; 0.002)" msd-freq -e 'input u; output y = u' --psd 1 --weight "$name" --hz --psd-band "$hertz:$hertz+1e-4"
    done
}

@test "a road in time has its spectrum's RMS, and follows its seed" {
    road() { msd-sim -e 'input u; output y = u' --drive 'road(C, 20)' --psd-band 0.5Hz:20Hz --summary "$@"; }
    json '.summary.y.rms | near(256e-6*0.01*20*(2 - 0.05) | sqrt; 0.02)' road --until 160
    [ "$(road --until 5)" = "$(road --until 5 --seed 1)" ]
    [ "$(road --until 5)" != "$(road --until 5 --seed 2)" ]
    msd-sim car-with-stops.msd --drive 'road(E, 20)' --psd-band 0.5Hz:20Hz --until 2 --summary
    fails 2 --psd-band msd-sim quarter-car.msd --drive 'road(C, 20)'
}

# w = sqrt(k/10) > 62 where k > 38440, which is 0.78 deviations below the mean.
@test "a yield, whatever the threads and shards" {
    sweep() { msd-sweep -e "$MOUNT" --vary 'k=normal(40 kN/m, 5%)' --vary 'b=uniform(0, 200)' --subject-to 'frequency(1) > 62' "$@"; }
    json '.yield.low < 0.7823 and .yield.high > 0.7823 and .yield.high - .yield.low < 0.012
        and (.summary.k.std | near(2000; 0.02)) and (.summary.b.p95 | near(190; 0.01))' sweep --samples 20000 --summary --plot spread.png
    sweep --jobs 1 >whole.csv
    for part in 1 2 3; do sweep --jobs 3 --shard $part/3; done | awk 'NR == 1 || !/^k/' | diff whole.csv -
    awk -F, 'NR > 1 && ((sqrt($1/10)/$3 - 1)^2 > 1e-26 || $4 != ($3 > 62)) { exit 1 }' whole.csv
    fails 2 'whole sweep' sweep --summary --shard 1/2
}

@test "pairs of poles count their repeats, and not real poles" {
    json '.columns | (.["frequency(2)"][0] | near(2e5 | sqrt)) and (.["frequency(2)"][1] | near(75 + (205625 | sqrt))) and .["zeta(1)"] == [0, 0]' \
        msd-sweep -e "$ROTOR" --vary speed=0:100:2 --measure 'frequency(2),zeta(1)'
    json '.columns | .["frequency(1)"] == [2, null] and (.["zeta(1)"][0] | near(0.25))' \
        msd-sweep -e '1/((s + 1)*(s^2 + 4*zeta*s + 4))' --vary zeta=0.25:2:2 --measure 'frequency(1),zeta(1)'
}

# With w = n speed, 0.02 w^2 +- 0.03 speed w = 4000.
@test "critical speeds, and two that no grid would find" {
    json '[.crossings[] | [.order, .mode]] == [[2, 1], [1, 1], [2, 2]] and (.crossings[2].value | near(2e5 | sqrt))' \
        msd-sweep -e "$ROTOR" --vary speed=0:1000:3 --orders 1,2 --plot campbell.png
    json '[.crossings[].value] | (.[0] | near(1.2345 - 1e-4)) and (.[1] | near(1.2345 + 1e-4))' \
        msd-sweep -e "x'' + (v + (v - 1.2345)^2 - 1e-8)^2*x = 0" --vary v=0.5:3:2 --orders 1
    fails 2 'speed of rotation' msd-sweep -e "$MOUNT" --vary b=0:1:2 --orders 1
}
