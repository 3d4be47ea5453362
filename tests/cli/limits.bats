#!/usr/bin/env bats
# Stated limits and memory. AddressSanitizer cannot run under a cap on address space.
load common

capped() (
    sanitized || ulimit -v "$1"
    OPENBLAS_NUM_THREADS=1 "${@:2}"
)

refused() {
    fails 3 "limit.*\\b$1\\b|\\b$1\\b.*limit" capped 2000000 "${@:2}"
}

@test "each limit is refused with its figure, under a cap of 2 GB" {
    refused '16 MiB' msd-tf /dev/zero
    refused 500 msd-tf -e "$(printf '(%.0s' {1..501})"
    refused 10000 msd-poles -e '1/(s + 1)^99999999'
    refused 10000 msd-poles -e 'var x, y; s^6000*x = y; s^6000*y = x'
    refused 100000 msd-poles -e '1/(s + 1e999999999)'
    refused 100000 msd-poles -e '1/(s + ((10^100)^100)^100)'
    refused 100000 msd-poles -e 'var x, y; (1e60000*s + 1)*x = y; (1e60000*s + 1)*y = x'
    refused 3000000 msd-tf -e '(a + b + c + d + e + s)^200'
    network chain 2001 >long.msd
    refused 2000 msd-poles long.msd
    refused 1e300 msd-poles -e '1/(s + 1e400)'
    refused 1e.12 msd-sim one-mass.msd --dt 1e-9 --until 1e9
    refused 1e.12 msd-sweep one-mass.msd --vary k=1:2:1e7 --vary b=1:2:1e7
    refused 2000000 msd-step one-mass.msd --samples 1e7 --format json
    refused 200 msd-step one-mass.msd --drive 't^999'
    refused '256 MiB' msd-sim one-mass.msd --drive @/dev/zero
}

@test "an expansion past the term limit names the ways round it" {
    for size in 12 100; do
        network symbolic $size >chain.msd
        refused '3000000.*--keep.*--nested' msd-tf chain.msd
    done
}

@test "running out of memory is a message and exit 3" {
    ! sanitized || skip 'it needs a cap on address space'
    network symbolic 11 >chain.msd
    fails 3 'out of memory' capped 300000 msd-tf chain.msd
    network grid 10 >grid.msd
    fails 3 'out of memory' capped 150000 timeout 60 msd-poles grid.msd
}

@test "rows stream" {
    ! sanitized || skip 'the sanitizer holds freed memory'
    for how in --format=csv --format=json --save=out.mat; do
        command time -f %M -o short msd-sim one-mass.msd --dt 1e-2 --until 10 $how >/dev/null
        command time -f %M -o long msd-sim one-mass.msd --dt 1e-5 --until 10 $how >/dev/null
        (($(cat long) < $(cat short) + 3000))
    done
}
