#!/usr/bin/env bats
# The fuzzers' seeds and findings, apart from the limits so that the sanitizers run them too.
load common

@test "inputs from fuzzing are handled" {
    for target in model signal log; do
        "$BUILD/tests/fuzz/$target" "$SOURCE/tests/fuzz/inputs/$target"/*
    done
}

@test "each instrument's seed is a log that can be read, so that fuzzing gets past its header" {
    for seed in labview matlab peer universal; do
        json '.columns.y | length == 3 and .[0] == 0 and .[1] > 0 and (.[2]/.[1] | near(2))' \
            msd-sim -e 'input u; output y = u' --drive "@$SOURCE/tests/fuzz/inputs/log/$seed" --dt 0.5
    done
}
