#!/usr/bin/env bats
# Measures, spectra, delays and tuning through the tools.
load common

@test "a measure is an expression, and its column is named as typed" {
    msd-sweep one-mass.msd --vary k=20:80:2 --measure 'k*dc_gain,gain(x, 0Hz),-peak(x)' >rows.csv
    [ "$(head -n 1 rows.csv)" = "k,k*dc_gain,\"gain(x, 0Hz)\",'-peak(x)" ]
    grep -q '^80,1,0.0125,-' rows.csv
    fails 2 "no output 'y'" msd-sweep one-mass.msd --vary k=1:2:2 --measure 'peak(y)'
    fails 2 '--psd' msd-sweep one-mass.msd --vary k=1:2:2 --measure 'random_rms(x)'
    fails 2 '--linearize' msd-sweep pendulum.msd --vary l=1:2:2 --measure peak_gain
}

@test "a nonlinear model has step metrics" {
    # tanh(k t) rises from 0.1 to 0.9, and is within 2% from atanh(0.98)/k.
    json '(.columns.rise_time[1] | near(((0.9 | atanh) - (0.1 | atanh))/2; 1e-7)) and
          (.columns.settling_time[1] | near((0.98 | atanh)/2; 1e-7))' \
        msd-sweep -e "input u; x' = k*(u - x^2)" --vary k=1:2:2 --until 20 --measure rise_time,settling_time
}

@test "a road has the density of its class" {
    # A speed through a lag: the square of the RMS is G n0^2 v (2 pi)^2/4.
    json '.responses[0].rms | near(256e-6*0.01*20 | sqrt*4*(1 | atan))' \
        msd-freq -e 's/(s + 1)' --psd 'road(C, 72 km/h)'
    printf 'f (Hz),PSD (g^2/Hz)\n10,1\n20,2\n' >profile.csv
    json '.responses[0].rms | near(15 | sqrt*9.80665)' msd-freq -e 'input u; output y = u' --psd @profile.csv --si
    msd-freq one-mass.msd --psd 'road(C, 20)' | tr -s ' \n' ' ' | grep 'not finite: .*zero frequency'
    fails 2 'class from A to H' msd-freq one-mass.msd --psd 'road(X, 20)'
    msd-freq quarter-car.msd --psd 'road(C, 20)' --psd-band 0.5Hz:50Hz --plot road.svg
    grep -q 'Spectrum of' road.svg
}

@test "a broken loop has the gain that one would type" {
    json '.responses[0].margins | (.gain[0].margin | near(1.5)) and .closed_loop == "stable"' \
        msd-freq -e "input r; var u; x'' + 3*x' + 2*x = u; u = 4/s*(r - x)" --break u --margins
    json '.responses[0].margins | (.gain | length) == 10 and (.gain[0].margin | near(2*(1 | atan))) and
          (.delay | near(2*(1 | atan) - 1))' \
        msd-freq -e "input r; var u; x' = delay(u, 1); u = r - x" --break u --margins
    fails 2 "'x' is a node" msd-freq one-mass.msd --break x
}

@test "a delay's phase is shown for one turn, with the margins in that range" {
    # The phase of exp(-s/10)/s is -180 degrees at 5 pi, 25 pi, and so on.
    json '.responses[0].samples.omega[-1] | near(80*(1 | atan))' msd-freq -e 'exp(-s/10)/s' --margins
    msd-freq -e 'exp(-s/10)/s' --margins --plot delayed.gp
    [ "$(grep -o 'gain margin' delayed.gp | wc -l)" = 1 ]
    grep -q 'dB at 15.7 rad/s' delayed.gp
    # A resonance beyond that turn stays in view.
    json '.responses[0].samples.omega[-1] > 200' msd-freq -e 'exp(-s/10)/(s^2 + s + 200^2)'
}

@test "a delay outside any loop needs no approximant, and one inside does" {
    json '.responses[0].samples.y | .[0] == 0 and (.[1] | near(1 - 2*(-1 | exp)))' \
        msd-step -e "input u; x' + x = u; y' + y = delay(x, 2); output y" --at 1.9,3
    fails 2 '--pade' msd-step -e "input u; x' = u - delay(x, 1)"
    json '.transfer_functions[0].den == ["1", "1", "2"]' msd-tf -e "input u; x' = u - delay(x, 1)" --pade 1
}

@test "tuning finds the classical absorber, the same on any number of threads" {
    local absorber="input f; x'' + x + k*(x - y) + b*(x' - y') = f; 0.1*y'' + k*(y - x) + b*(y' - x') = 0"
    # For the least random motion, k/m is (1 + m/2)/(1 + m)^2.
    json '.parameters.k | near(0.105/1.21; 1e-4)' \
        msd-tune -e "$absorber" --vary k=0.02:0.2 --vary b=0.005:0.1 --psd 1 --minimize 'random_rms(x)'
    for jobs in 1 3; do
        msd-tune -e "$absorber" --vary k=0.02:0.2 --vary b=0.005:0.1 --minimize peak_gain --jobs $jobs >"tuned-$jobs.txt"
    done
    cmp tuned-1.txt tuned-3.txt
    grep -q 'no proof' tuned-1.txt
}

@test "tuning says what holds the design back, or shows the nearest miss" {
    msd-tune one-mass.msd --vary b=0.1:30 --vary k=10:20 --minimize rise_time \
        --subject-to 'overshoot < 5%' --plot tuned.svg >tuned.txt
    grep -q 'held back by overshoot < 5%' tuned.txt
    grep -q 'upper end of the range of k' tuned.txt
    grep -q '>before: [a-z]* = ' tuned.svg
    run -1 msd-tune one-mass.msd --vary b=0.1:1 --minimize rise_time --subject-to 'overshoot < 5'
    [[ $output == *'nearest miss'*'b=1'* ]]
    json '.parameters.K | near(8; 1e-6) and . <= 8' msd-tune -e 'K/(s + 1)^3' --feedback --vary K=1:20 --maximize K
}
