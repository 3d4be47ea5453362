#!/usr/bin/env bats
# Units where they enter: options, drives, spectra and logs. Values are from closed forms.
load common

THROUGH='input u; output y = u'
MOUNT='param k = 90 N/mm; mass 10 kg at x; spring k from x to ground'

@test "a frequency in an option counts cycles if it is in Hz" {
    local gain='.responses[0].samples.gain[0] | near(1/(10*3.141592653589793))'
    json "$gain" msd-freq -e '1/s' --at 5Hz
    json "$gain" msd-freq -e '1/s' --at 5 --hz
    json "$gain" msd-freq -e 'param f = 5 Hz; 1/s' --at f
    json '.columns["gain(y,f)"][0] | near(1/(10*3.141592653589793))' \
        msd-sweep -e 'param f = 1 Hz; 1/s' --vary f=5Hz:5Hz:1 --measure 'gain(y,f)'
    fails 2 '2\*pi\*f' msd-step -e 'param f = 5 Hz; 1/s' --drive 'sin(f*t)'
    fails 2 'needs units' msd-freq -e '1/(s + 1)' --psd 1 --psd-band 1:10
}

@test "g is gravity in a spectrum, however it is written" {
    local rms='.responses[0].rms | near(2*9.80665)'
    json "$rms" msd-freq -e "$THROUGH" --psd '0.04 g^2/Hz' --psd-band 20Hz:120Hz
    for header in 'f (Hz),PSD (g^2/Hz)' 'Hz,G² / Hz' 'f,psd\nHz,g2/Hz'; do
        printf '%b\n20,0.04\n120,0.04\n' "$header" >psd.csv
        json "$rms" msd-freq -e "$THROUGH" --psd @psd.csv
    done
    fails 2 'm' msd-freq -e 'input u; mass 1 kg at x; spring 4 N/m from x to u' --psd @psd.csv
}

@test "a plain value for a parameter in another unit needs that unit, or --si" {
    fails 2 '100N/mm.*100N/m' msd-modes -e "$MOUNT" --set k=100
    fails 2 'N/mm' msd-sweep -e "$MOUNT" --vary k=10:100:3
    fails 2 'N/mm' msd-poles -e "$MOUNT" --compare k=10,100
    json '.modes[0].omega | near(100)' msd-modes -e "$MOUNT" --set k=100N/mm
    json '.modes[0].omega | near(10)' msd-modes -e "$MOUNT" --set k=1000 --si
    json '.modes[0].omega == 0' msd-modes -e "$MOUNT" --set k=0
}

@test "the set text of a tuning can be pasted" {
    local line
    line=$(msd-tune -e "$MOUNT; damper 1 from x to ground" --vary k=1N/mm:40N/mm --maximize k | grep -e '^ *--set')
    # shellcheck disable=SC2086 # it is pasted, so it is split into words
    json '.modes[0].omega | near(4000 | sqrt)' msd-modes -e "$MOUNT" $line
}

@test "a plain number in a model with US units is refused where it needs a unit" {
    local rest='at x; spring 25 lb/in from x to ground'
    fails 2 'in/s' msd-modes -e "param W = 10 lbf; mass W/386.4 $rest"
    fails 2 'in/s' msd-poles -e "mass 10 lb $rest; gravity 386.4"
    fails 2 'in/s' msd-poles -e "param g = 32.2; mass 10 lb $rest; gravity -g"
    json '.modes[0].omega | near(25*386.4/10 | sqrt)' msd-modes -e "param W = 10 lb; mass W/386.4 [in/s^2] $rest"
}

@test "a log's unit is read wherever the file puts it" {
    local header value
    while read -r value header; do
        printf '%b\n0,0\n1,1\n' "$header" >log.csv
        json ".columns.y[-1] | near($value)" msd-sim -e "$THROUGH" --drive @log.csv:2 --dt 1
    done <<'END'
1000 t,F [KN]
1000 t （s）,F （kN）
0.01 t,a (CM/SEC/SEC)
0.01 t,a (gal)
9.80665 t,Accel (G)
0.001 t,v_mm_s
1000 t,F {kN}
1000 t,F: kN
0.001 t,mm/s
1000 s,kN
1000 t,F/kN
0.001 t,signal in mV
0.001 t,x\ns,mm
4.4482216152605 t,Force (lb)
1 t,u (counts)
END
    printf 't,u (x10^3 N)\n0,0\n1,1\n' >log.csv
    fails 2 'x10' msd-sim -e "$THROUGH" --drive @log.csv
    printf 't,u (mm/blip)\n0,0\n1,1\n' >log.csv
    fails 2 'mm/blip' msd-sim -e "$THROUGH" --drive @log.csv
    json '.columns.y[-1] == 1' msd-sim -e "$THROUGH" --drive @log.csv --dt 1 --raw-logs
}

@test "a hammer test gives the same machine in any units" {
    local model='s^2/(m*s^2 + b*s + k)' header per_cycle scale sign
    while read -r per_cycle scale sign header; do
        awk -v header="$header" -v per_cycle="$per_cycle" -v scale="$scale" -v sign="$sign" 'BEGIN {
            print header; pi = atan2(0, -1)
            for (w = 10; w < 200; w += 2) {
                re = 8000 - 2*w*w; im = 24*w
                printf "%.15g,%.15g,%.15g\n", w/(2*pi)*per_cycle, w*w/sqrt(re*re + im*im)/scale,
                    sign*(180 - atan2(im, re)*180/pi)
            } }' >frf.csv
        json '(.parameters.m.value | near(2; 1e-6)) and (.parameters.k.value | near(8000; 1e-6))' \
            msd-fit -e "$model" frf.csv --fit m,b,k
    done <<'END'
1 9.80665 1 Frequency (Hz),Magnitude (g/N),Phase (deg)
6.283185307179586 1 1 omega,magnitude,phase_deg
0.001 0.001 -1 freq kHz,magnitude (mm/s^2/N),phase lag (deg)
END
}

@test "a drive keeps its own times, unless they start below zero" {
    printf 't,u\n2,10\n3,20\n' >log.csv
    json '.columns.y == [0, 0, 10, 20]' msd-sim -e "$THROUGH" --drive @log.csv --dt 1
    printf 't,u\n-2,10\n-1,20\n' >log.csv
    json '.columns.y == [10, 20]' msd-sim -e "$THROUGH" --drive @log.csv --dt 1
}
