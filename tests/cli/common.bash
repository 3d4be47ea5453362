# What the tests of the tools share. Each test runs in its own copy of the examples.
bats_require_minimum_version 1.5.0

PATH=$BUILD/tools:$PATH
export TOOLS='msd-tf msd-poles msd-step msd-sim msd-freq msd-modes msd-sweep msd-tune msd-fit
    msd-draw msd-report msd-design'
export PYTHONDONTWRITEBYTECODE=1

setup() {
    set -o pipefail
    cp "$SOURCE"/examples/*.{msd,csv,mtx} "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
    chmod u+w ./*
}

# json TEST TOOL ARGUMENT...: the tool succeeds, and the jq expression is true of its JSON.
json() {
    local test=$1
    shift
    "$@" --format json >result.json
    jq -e "def near(x; r): ((. - x) | fabs) <= r*(x | fabs); def near(x): near(x; 1e-9); $test" \
        result.json >/dev/null || {
        head -c 2000 result.json
        return 1
    }
}

# fails STATUS PATTERN COMMAND...: it exits with that status, and says that on standard error.
fails() {
    local wanted=$1 pattern=$2 got=0
    shift 2
    "$@" >output.txt 2>errors.txt || got=$?
    if [ "$got" -ne "$wanted" ] || ! grep -Eq -- "$pattern" errors.txt; then
        echo "exit status $got from ${*:1:4}: $(head -c 600 errors.txt)"
        return 1
    fi
}

network() {
    python3 "$SOURCE/tests/bench/models.py" "$@"
}

# equals PATH EXPRESSION: what is at that jq path in result.json equals the expression.
equals() {
    jq "$1" result.json | python3 "$SOURCE/tests/cli/evaluate.py" "$2"
}

# worth PATH VALUE NAME=NUMBER...: the formula at that jq path in result.json has that value.
worth() {
    jq "$1" result.json | python3 "$SOURCE/tests/cli/formula.py" "${@:2}"
}

sanitized() {
    [[ $CFLAGS == *-fsanitize=* ]]
}

# needs COMMAND...: skips the test if that fails. CI sets WITH_PEERS, so that there it cannot be.
needs() {
    [ -n "${WITH_PEERS:-}" ] || "$@" >/dev/null || skip "it needs: $*"
}

linear_examples() {
    printf '%s\n' *.msd | grep -vE 'pendulum|stick-slip|car-with-stops|sampled-controller|servo|engine|isolated-building'
}

# The other two have too many unknowns to work by hand, and numbers longer than a line.
small_examples() {
    linear_examples | grep -vxE 'beam.msd|tower.msd'
}

# laboratory KIND FILE: writes test data in an instrument's format.
laboratory() {
    python3 "$SOURCE/tests/cli/laboratory.py" "$@"
}
