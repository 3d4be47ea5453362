#!/usr/bin/env bats
# Nothing of the user's is lost, their text stays text, and a printed result is the result.
load common

@test "a table inside a drive is not overwritten" {
    msd-sim -e "x' = 1" --until 1 --save w.mat >/dev/null
    cp w.mat before.mat
    fails 2 'also an input' msd-sim one-mass.msd --drive 'table(@w.mat, t)' --save w.mat
    cmp w.mat before.mat
}

@test "a report replaces its own figures, and no one else's" {
    echo mine >r-1.pdf
    msd-report first-order.msd --save r.tex
    ls r-*.pdf >first.txt
    msd-report first-order.msd --save r.tex
    ls r-*.pdf >second.txt
    cmp first.txt second.txt
    [ "$(cat r-1.pdf)" = mine ]
    msd-report first-order.msd --save мост.tex
    msd-report first-order.msd --save кран.tex
    [ -z "$(grep -h '^\\figurefile' мост.tex кран.tex | sort | uniq -d)" ]
}

@test "a report that is stopped leaves its old files, and no gnuplot" {
    msd-report first-order.msd --save r.tex
    md5sum r.tex r-*.pdf >before.txt
    # The first figure is drawn, and the second never ends.
    mkdir slow
    printf '#!/bin/sh\nmkdir once 2>/dev/null && exec %s "$@"\necho $$ >child\nexec sleep 60\n' \
        "$(command -v gnuplot)" >slow/gnuplot
    chmod +x slow/gnuplot
    PATH=$PWD/slow:$PATH msd-report one-mass.msd --save r.tex 3>&- &
    local tool=$!
    for _ in $(seq 600); do [ -s child ] || sleep 0.05; done
    kill "$tool"
    wait "$tool" || true
    md5sum -c --quiet before.txt
    [[ "$(ps -o stat= -p "$(cat child)")" != [RS]* ]]
}

@test "a title is UTF-8, and stays text" {
    fails 2 'UTF-8' msd-report one-mass.msd --title $'a\xff' --save r.html
    cp first-order.msd $'b\xe4d.msd'
    msd-report $'b\xe4d.msd' --save r.html
    iconv -f UTF-8 -t UTF-8 r.html >/dev/null
    local title='a &#x b ]]> &#x41;1 <c>'
    msd-step one-mass.msd --title "$title" --plot out.svg >/dev/null
    python3 -c 'import sys, xml.etree.ElementTree as tree
assert sys.argv[1] in "".join(tree.parse("out.svg").getroot().itertext())' "$title"
    msd-report first-order.msd --title 'Dämpfer' --save r.tex
    grep -qF '\"{a}' r.tex
}

@test "a measure stays in its CSV heading" {
    msd-sweep -e 'param k = 1; 1/(s + k)' --vary k=1:1:1 --measure 'k # ("a,b")' >rows.csv
    python3 -c 'import csv; assert next(csv.reader(open("rows.csv"))) == ["k", "k # (\"a,b\")"]'
}

@test "LaTeX never cuts a number" {
    for model in one-mass two-masses hanging-mass massless-point; do
        msd-step $model.msd --explain --exact --format latex
    done >sheets.tex
    grep -qF '\sqrt{79}' sheets.tex
    run ! grep '[0-9]\\$' sheets.tex
}

@test "an irrational value is as typed in symbols, and a decimal in numbers" {
    local model='1/(s^2 + sqrt(2)*s + pi)'
    json '.exact and .transfer_functions[0].den == ["1", "sqrt(2)", "pi"]' msd-tf -e "$model"
    json '.state_space.A[1] == ["-pi", "-sqrt(2)"]' msd-tf -e "$model" --state-space
    json '.second_order.omega == "sqrt(pi)"' msd-tf -e "$model" --full
    json '.transfer_functions[0].den[1] | tonumber | near(2 | sqrt; 1e-15)' msd-tf -e "$model" --numeric
    json '.second_order.zeta | tonumber | near(0.5/3.141592653589793 | sqrt; 1e-15)' msd-tf -e "$model" --numeric --full
    msd-step -e "x'' + k*x = f(t)" --drive 'sin(pi*t)' | grep 'When k != pi^2'
    {
        msd-tf -e "$model" --numeric --nested
        msd-tf -e "$model" --numeric --explain --full
        msd-tf -e "$model" --discrete 0.1 --method tustin
        msd-poles -e "K/s*$model" --feedback --routh --conditions --format json
    } >all.txt
    run ! grep -E '[0-9]{20}' all.txt
}

@test "--compare gives every value's results in every format" {
    json '[.cases[].responses[0].metrics.final] == [1, 0.5]' msd-step -e '1/(s + k)' --compare k=1,2
    [ "$(msd-step -e '1/(s + k)' --compare k=1,2 --format latex | grep -c 'begin{document}')" -eq 1 ]
}

@test "an export that rounding would make unstable is refused" {
    fails 3 'state-space' msd-tf -e '1/(s^2 + s/1000 + 1)^8' --format python
    fails 3 'state-space' msd-tf -e '1/(s + 1)^8' --discrete 0.001 --method tustin --format octave
    msd-tf -e '1/(s^2 + s + 1)^8' --format python | grep -q control.tf
}
