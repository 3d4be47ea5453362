#!/usr/bin/env bats
# Schematics, reports, and the options of plots.

load common

# svg FILE EXPRESSION: the file is XML, and the Python expression in `words` and `moves` is true.
svg() {
    python3 - "$@" <<'END'
import sys, xml.etree.ElementTree as tree
nodes = list(tree.parse(sys.argv[1]).iter())
words = ["".join(n.itertext()) for n in nodes if n.tag.endswith("}text")]
moves, rises = ({n.text: [float(x) for x in a.get("values").split(";")] for n in nodes
                 if n.tag.endswith("}text") for a in n if a.get("attributeName") == axis} for axis in "xy")
x, y = ({"".join(n.itertext()): float(n.get(axis)) for n in nodes if n.tag.endswith("}text")} for axis in "xy")
sys.exit(0 if eval(sys.argv[2]) else f"{words}")
END
}

@test "every example has a schematic" {
    for model in *.msd; do
        msd-draw "$model" --values --plot out.svg
        # Each mass is there, by the name of its position.
        svg out.svg "words and set('$(sed -nE 's/^(mass|inertia) .* at ([a-z]+)$/\2/p' "$model" |
            grep -vxE 'q|theta|phi' | xargs)'.split()) <= set(words)"
    done
    msd-draw half-car.msd --plot out.png
    [ "$(head -c 4 out.png | tail -c 3)" = PNG ]
    msd-draw one-mass.msd | grep -w k
}

@test "masses keep their order in each layout, and a ball has its floor below" {
    chain='mass a at p; mass b at q; mass c at r; spring 1 from ground to p; spring 1 from p to q
           spring 1 from q to r; spring 1 from p to r; damper 1 from q to ground; gravity 10'
    msd-draw -e "$chain" --plot out.svg
    svg out.svg 'y["a"] < y["b"] < y["c"] and "g" in words'
    msd-draw -e "$chain" --layout upright --plot out.svg
    svg out.svg 'y["a"] > y["b"] > y["c"]'
    msd-draw -e "$chain" --layout sideways --plot out.svg
    svg out.svg 'x["a"] < x["b"] < x["c"]'
    fails 2 'storeys need a chain' msd-draw -e "$chain" --layout storeys
    msd-draw -e 'mass m at x; gravity 10; stop k from x to ground gap 5' --plot out.svg
    svg out.svg 'y["k, gap 5"] > y["m"]'
    msd-draw half-car.msd --plot out.svg
    svg out.svg 'y["kr"] == y["kf"] > y["m, J"] and x["kr"] < x["m, J"] < x["kf"]'
    msd-draw one-mass.msd | grep -F -- '-/\/\/'
}

@test "gears, parts and loops are drawn as they were written" {
    msd-draw -e 'inertia J at a; inertia I at b; link b = -N1/N2*a' --plot out.svg
    svg out.svg 'y["N₁"] - y["J"] == y["N₂"] - y["I"] == 0 < y["I"] - y["J"]'
    msd-draw -e 'include parts; mass m at x; arm: maxwell(x, ground, k, c)' --plot out.svg
    svg out.svg 'len(words) == 3 and "maxwell(x, ground, k, c)" in words'
    msd-draw -e 'K/(s*(s + 1))' --feedback --plot out.svg
    svg out.svg 'x["r"] < x["Σ"] < x["K"] == x["s² + s"] < x["y"] and "−" in words'
    msd-draw isolated-machine.msd --values --plot out.svg
    svg out.svg 'any(w.endswith("= 480 kN/m") for w in words)'
}

@test "what has no picture is a box, and a long chain is shortened" {
    msd-draw gear-train.msd --plot out.svg
    svg out.svg '"x = radius pinion" in words'
    msd-draw tower.msd --set n=500 --plot out.svg
    svg out.svg 'words.count("m") == 4 and "x₅₀₀" in words and "damping modal 5 %" in words'
}

@test "free bodies and blocks have the terms of the equations" {
    msd-draw two-masses.msd --free-body --plot out.svg
    svg out.svg 'words.count("k (x − y)") == 2 and "M x%s = − k (x − y) − b (x%s − y%s) + f" % (2*chr(39), chr(39), chr(39)) in words'
    msd-draw -e 'node j; mass m at x; gravity -9.81; spring k from j to x/2; stop c from ground to j gap d' --free-body --plot out.svg
    svg out.svg '"0 = − k (j − x/2) + c max(0, −j − d)" in words and any(w.endswith("= − m g + (1/2) · k (j − x/2)") for w in words)'
    msd-draw one-mass.msd --blocks --plot out.svg
    svg out.svg '{"−k/m", "−b/m", "1/m"} <= set(words) and words.count("1/s") == 2'
    fails 2 'needs a mass' msd-draw first-order.msd --free-body
}

@test "a mount's forces have their laws, and elements at one point share them" {
    msd-draw --free-body --plot out.svg -e 'body B mass m inertia (1, 1, 1)' \
        -e 'spring (0, 0, k) from B(2, 0, 0) to ground; spring (c, 0, j) from ground to B(2, 0, 0)'
    svg out.svg '"Z₁ = k (B.z − 2 B.ry) + j (B.z − 2 B.ry)" in words and "X₁ = c B.x" in words'
    svg out.svg 'not any(w.startswith(("Y", "Z₂")) for w in words)'
}

@test "a stop's gap is ruled on each output that is a multiple of its travel" {
    msd-sim -e 'mass 1 at x; backlash 99 from x to ground gap 0.25; init x = 0.3' --until 3 \
        -e "output x, mm = -1000*x, speed = x'" --plot out.gp >rows.csv
    [ "$(grep -oP "^set label 'gap' at graph 1, first \K\S+" out.gp | xargs)" = '0.25 -0.25 -250 250' ]
}

@test "a locus is as smooth in a close view as in the whole" {
    # Near the origin, this one is a circle of radius sqrt(2) about -2.
    msd-poles -e 'K*(s + 2)/(s*(s + 1)*(s/1e5 + 1))' --feedback --locus K --xrange -5:1 --plot out.gp
    awk 'NF == 2 && $2 > 0.01 && $2 < 2 && $1 < 0 && $1 > -5 {
        count++; off += (($1 + 2)^2 + $2^2 - 2)^2 > 1e-5 } END { exit off || count < 30 }' out.gp
}

@test "what stands in a sine is in radians" {
    msd-sim pendulum.msd --drive 0 --until 1 --phase th --plot out.gp >rows.csv
    grep -q 'xlabel "th (rad)"' out.gp
    grep -q 'ylabel .* (rad/s)"' out.gp
}

@test "an animation follows the mode's shape, and the response" {
    pair='mass M at x; mass m at y; spring 1 from x to y; param M = 2, m = 1'
    msd-draw -e "$pair" --mode 2 --plot out.svg
    svg out.svg 'abs((moves["m"][8] - moves["m"][0]) + 2*(moves["M"][8] - moves["M"][0])) < 0.3 < abs(moves["m"][8] - moves["m"][0])'
    msd-draw -e 'mass m at x; spring 1 from x to ground; param m = 1; init x = 1; output v = 2*x' \
        --animate --until pi --plot out.svg
    svg out.svg 'abs(moves["m"][0] - moves["m"][100] - 20) < 0.2 and abs(moves["m"][0] - moves["m"][300] - 80) < 0.2'
    svg out.svg '"2 times slower; not to scale" in words and "t = 3.14 s" in words and "x" not in moves'
    msd-draw -e 'node a; mass m at (sin(a), -cos(a)); gravity (0, -10); param m = 1; init a = 2' --animate --until 3 --plot out.svg
    svg out.svg 'max(r := [(p*p + (q - 5.3)**2)**0.5 for p, q in zip(moves["m"], rises["m"])]) - min(r) < 0.3 and min(moves["m"]) < -100'
    for model in half-car pendulum gear-train cart-pendulum; do
        msd-draw $model.msd --animate --until 2 --plot out.svg
        grep -q 'attributeName="points"' out.svg
    done
    msd-draw engine-on-mounts.msd --mode 3 --plot out.svg
    svg out.svg '"f" not in words and rises'
}

@test "a title stays text" {
    # shellcheck disable=SC2016 # the backquotes are the test
    title='<script>`touch hit` & "\input{x}"'
    msd-draw one-mass.msd --title "$title" --plot out.svg
    svg out.svg 'any(w.startswith("<script>") for w in words)'
    msd-draw one-mass.msd --title "$title" --plot out.pdf
    msd-freq one-mass.msd --title "$title" --plot out.png
    msd-report one-mass.msd --title "$title" --save out.html
    [ ! -e hit ]
    run ! grep -iE '<script|(src|href)="[^d#]' out.html
}

@test "a report has every section, or a line on why not, and its formulas are well formed" {
    for model in two-masses first-order ring-down pendulum stick-slip; do
        msd-report $model.msd --save $model.html
        python3 -c 'import re, sys, xml.etree.ElementTree as tree
formulas = re.findall("<math.*?</math>", sys.stdin.read())
parts = [n for f in formulas for n in tree.fromstring(f).iter()]
sys.exit(not formulas or any(len(n) != 2 for n in parts if n.tag in ("mfrac", "msup", "msub")))' <$model.html
    done
    [ "$(grep -c '<h2' two-masses.html)" -eq 7 ]
    grep -q 'Left out: modes need' first-order.html
    grep -q 'Left out: no value for' ring-down.html
    grep -A2 '>Linearisation</h2>' pendulum.html | grep -q equilibrium
    grep -q 'Left out: friction' stick-slip.html
}

@test "a report in LaTeX compiles, with its figures" {
    needs command -v pdflatex
    msd-report quarter-car.msd --output body --title '50% & $' --save 'my car.tex'
    pdflatex -interaction=nonstopmode -halt-on-error 'my car.tex' >/dev/null
    grep -q 'my-car-[0-9a-f]*-5.pdf' 'my car.log'
    run ! grep Overfull 'my car.log'
}

@test "--compare lays a curve for each value over the others" {
    msd-step -e 'K/(s + 1)' --compare K=1,2,3 --until 30 --plot out.gp
    [ "$(grep -c '^plot' out.gp)" -eq 1 ]
    [ "$(grep -B1 '^END' out.gp | awk '$1 == 30 { printf "%.0f ", $2 }')" = '1 2 3 ' ]
    grep -q 'title "K = 3"' out.gp
    msd-sim one-mass.msd --drive 1 --until 1 --dt 1 --compare b=1,2 --plot out.png >rows.csv
    [ "$(cut -d, -f1,4 rows.csv | xargs)" = 't,b 0,1 1,1 0,2 1,2' ]
    fails 2 "'q'" msd-freq one-mass.msd --compare q=1,2 --plot out.png
}

@test "--compare runs as long as its slowest case, and a range can be fixed" {
    msd-step -e '1/(T*s + 1)' --compare T=1,100 --plot out.gp
    [ "$(grep -B1 '^END' out.gp | awk '$2 > 0.98' | wc -l)" -eq 2 ]
    msd-poles geared-drive.msd --locus K --xrange -20:5 --yrange -15:15 --plot out.gp
    [ "$(grep '^set .range' out.gp | tail -n 2 | xargs)" = 'set xrange [-20:5] set yrange [-15:15]' ]
    fails 2 logarithmic msd-freq one-mass.msd --xrange 0:9 --plot out.png
    fails 2 'lower first' msd-step one-mass.msd --yrange 1:0 --plot out.png
}

@test "msd lists the tools and runs them" {
    for tool in $TOOLS; do msd | grep -q "^  ${tool#msd-} "; done
    [ "$(msd poles one-mass.msd)" = "$(msd-poles one-mass.msd)" ]
    fails 2 "no tool 'x'" msd x
}

@test "--size is the size" {
    for tool in msd-draw msd-modes; do
        $tool two-masses.msd --size 640x333 --plot out.png
        [ "$(od -An -j16 -N8 -tu4 --endian=big out.png | xargs)" = '640 333' ]
    done
    fails 2 'from 100' msd-step one-mass.msd --size 5x5 --plot out.png
}
