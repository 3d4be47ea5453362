#!/usr/bin/env bats
# The example models of each release, and what that release's own tools said of them.
load common

@test "1.0.0's examples mean what they did" {
    cp -f "$SOURCE"/tests/releases/1.0.0/* .
    local runs=0 command old key
    # Its damping ratio for position-input.msd was wrong, and its modes left a controller out
    # unasked, as NEWS.md says.
    jq -rc 'if .command == "msd-modes position-input.msd" then del(.result.coupled, .result.modes[].zeta)
        elif .command == "msd-modes geared-drive.msd" then .command += " --passive"
        else . end | .command, .result' outputs.jsonl >runs.txt
    while read -r command && read -r old; do
        echo "$command"
        # shellcheck disable=SC2086 # the command is split into its words
        $command --format json >result.json 2>/dev/null
        # Formulas with roots may be respelt, so they are compared by value.
        if [[ $command == msd-tf* && $old == *second_order* ]]; then
            for key in omega period zeta; do
                awk "BEGIN { m = 2; b = 3; k = 7; pi = atan2(0, -1)
                    was = $(jq -r ".second_order.$key" <<<"$old")
                    is = $(jq -r ".second_order.$key" result.json)
                    exit !(was > 0 && (is/was - 1)^2 < 1e-24) }"
            done
            old=$(jq 'del(.second_order)' <<<"$old")
        fi
        # So is a response, which awk can read as it stands.
        paste <(jq -r '.responses[]?.formula // empty' <<<"$old") \
            <(jq -r '.responses[]?.formula // empty' result.json) |
            while IFS=$'\t' read -r was is; do
                was=${was//\*\*/^} is=${is//\*\*/^}
                awk "BEGIN { for (t = 0.01; t < 3; t *= 3) { gap += (($is) - ($was))^2; size += ($was)^2 }
                    exit !(gap <= 1e-16*size) }"
            done
        jq -r --argjson old "$old" -f "$SOURCE/tests/releases/lost.jq" result.json | diff /dev/null -
        runs=$((runs + 1))
    done <runs.txt
    [ "$runs" -eq 66 ]
}

# still_holds RELEASE COUNT CHANGES: CHANGES is a jq filter for what NEWS.md says has changed since.
still_holds() {
    cp -f "$SOURCE/tests/releases/$1"/* .
    jq -rc "$3 | .command, .result" outputs.jsonl >runs.txt
    [ "$(wc -l <runs.txt)" -eq $((2 * $2)) ]
    local command old
    while read -r command && read -r old; do
        echo "$command"
        # shellcheck disable=SC2086 # the command is split into its words
        $command --format json 2>/dev/null |
            jq -r --argjson old "$old" -f "$SOURCE/tests/releases/lost.jq" | diff /dev/null -
    done <runs.txt
}

@test "1.1.0's examples mean what they did" {
    # Irrational coefficients are now decimals, so those are left to the poles and the responses.
    still_holds 1.1.0 94 'if .command | test("tf (absorber|response-spectrum)") then del(.result.transfer_functions[]["num", "den"])
        elif .command | test("modes (beam|response-spectrum)") then del(.result.modes[]["effective_mass", "participation"])
        elif .command == "msd-modes geared-drive.msd" then .command += " --passive"
        else . end'
}

@test "2.0.0's examples mean what they did" {
    still_holds 2.0.0 117 .
}

@test "the comparison sees a changed number and a lost key" {
    jq -r --argjson old '{"a": [1, 2], "b": "x", "c": 0}' -f "$SOURCE/tests/releases/lost.jq" \
        <<<'{"a": [1, 2.000001], "c": 1e-13, "new": 1}' >found.txt
    printf '%s\n' '.a[1] was 2, and is 2.000001' '.b is gone' | diff - found.txt
}
