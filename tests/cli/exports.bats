#!/usr/bin/env bats
# Exported text and files, run by the programs that they are for.
load common

# Names that each language would misread, with a DC gain of 3/20 and a load response.
AWKWARD="param λ = 2, end = 4, tf = 20, ω_0 = 3, é = 1, lambda = 1; input ƒ_1
    λ*if'' + end*if' + tf*if = ω_0*é*lambda*ƒ_1 + end"

@test "Octave runs the export" {
    {
        msd-tf -e "$AWKWARD" --full --format octave
        echo 'assert(dcgain(G_if_u0192_1), 0.15, 1e-12); assert(omega_n, sqrt(10), 1e-12)'
        echo 'assert(zeta, 2/sqrt(40), 1e-12); assert(if_eq, 0.2, 1e-12)'
        network chain 12 | msd-tf - --numeric --format octave
        echo 'assert(isstable(G_x12_f))'
        msd-tf geared-drive.msd --format octave
        echo 'assert(dcgain(G_load_r), 1, 1e-12)'
    } >export.m
    octave-cli -qfH export.m
}

@test "python-control runs the export" {
    local python=${CONTROL_PYTHON:-python3}
    "$python" -c 'import control' || skip 'set CONTROL_PYTHON to a Python that has python-control'
    {
        msd-tf -e "$AWKWARD" --full --format python
        echo 'assert math.isclose(G_if_u0192_1.dcgain(), 0.15) and math.isclose(T_n, 2*math.pi/10**0.5)'
        network chain 12 | msd-tf - --numeric --format python
        echo 'assert max(G_x12_f.poles().real) < 0'
    } >export.py
    "$python" export.py
}

@test "LaTeX compiles the export" {
    msd-tf -e "$AWKWARD" --full --format latex >awkward.tex
    msd-tf half-car.msd --full --format latex >car.tex
    grep -qF '{\omega}_{0}' awkward.tex
    for file in awkward car; do
        HOME=$PWD latex -halt-on-error -interaction=nonstopmode "$file.tex"
    done
}

@test "Octave and SciPy load a saved matrix" {
    msd-sim one-mass.msd --dt 0.5 --until 2 --drive 20 --save output.mat >rows.csv
    octave-cli -qfH --eval "load output.mat; assert(size(outputdata), [3 5]);
        assert(outputdata', csvread('rows.csv', 1, 0), 1e-14)"
    msd-sim one-mass.msd --dt 0.5 --until 2 --drive 20 --save named.mat --variable run
    /usr/bin/python3 -c "import numpy, scipy.io
rows = numpy.loadtxt('rows.csv', delimiter=',', skiprows=1)
assert numpy.allclose(scipy.io.loadmat('named.mat')['run'].T, rows, rtol=1e-14)"
}
