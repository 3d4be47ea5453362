#!/usr/bin/env bats
# A failure leaves an existing output as it was, and no temporary file beside it.
load common

untouched() {
    [ "$(cat "$1")" = precious ]
    [ -z "$(find . -name '.msd-*')" ]
}

# A limit on the size of files fails a write just as a full disk does.
with_small_files() (
    ulimit -f "$1"
    "${@:2}" >/dev/null
)

@test "a write that fails" {
    echo precious | tee out.gp >out.mat
    fails 2 "cannot write 'out.gp'" with_small_files 8 msd-step one-mass.msd --plot out.gp
    untouched out.gp
    fails 2 "cannot write 'out.mat'" with_small_files 8 msd-sim one-mass.msd --save out.mat
    # Only the last bytes do not fit, which shows when the file is closed.
    fails 2 "cannot write 'out.mat'" \
        with_small_files 24 msd-sim one-mass.msd --dt 1 --until 1022 --save out.mat
    untouched out.mat
}

@test "a full standard output" {
    for tool in msd-tf msd-poles msd-step msd-sim msd-freq msd-modes; do
        for format in text json; do
            fails 2 'No space left' sh -c "$tool one-mass.msd --format $format >/dev/full"
        done
    done
}

@test "a path that cannot be written" {
    fails 2 "cannot write 'missing/a.png'" msd-step one-mass.msd --plot missing/a.png
    mkdir folder.png
    fails 2 'not a regular file' msd-step one-mass.msd --plot folder.png
}

@test "gnuplot absent or failing" {
    echo precious >out.png
    mkdir bin
    printf '#!/bin/sh\necho half a picture; echo broken >&2; exit 1\n' >bin/gnuplot
    chmod +x bin/gnuplot
    fails 2 broken env PATH="$PWD/bin:$PATH" msd-step one-mass.msd --plot out.png
    rm bin/gnuplot
    ln -s "$(command -v sed)" "$(command -v ls)" bin # for libtool's wrapper script
    fails 2 'cannot run gnuplot' env PATH="$PWD/bin" "$BUILD/tools/msd-step" one-mass.msd --plot out.png
    env PATH="$PWD/bin" "$BUILD/tools/msd-step" one-mass.msd --plot out.gp
    untouched out.png
}

@test "an interrupt" {
    echo precious >out.mat
    fails 130 interrupted env --default-signal=INT python3 -c "
import signal, subprocess, sys
tool = subprocess.Popen('msd-sim one-mass.msd --dt 1e-6 --save out.mat'.split(), stdout=subprocess.PIPE)
tool.stdout.readline()
tool.send_signal(signal.SIGINT)
sys.exit(128 - tool.wait())"
    untouched out.mat
}

@test "a closed pipe ends the tool quietly, even where that signal is ignored" {
    [ "$(
        trap '' PIPE
        { msd-sim one-mass.msd --dt 1e-7 | head -n 1; } 2>&1
    )" = t,x,f ]
}

@test "an output that is also an input is refused" {
    cp one-mass.msd model.gp
    ln -s ring-down.csv log.mat
    fails 2 'also an input' msd-step model.gp --plot ./model.gp
    fails 2 'also an input' msd-sim one-mass.msd --drive @ring-down.csv --save log.mat
    fails 2 'another output' msd-sim one-mass.msd --plot a.gp --save a.gp
    cmp model.gp one-mass.msd
}

@test "a replaced file keeps its mode, and a link stays a link" {
    touch real.gp
    chmod 640 real.gp
    ln -s real.gp link.gp
    msd-step one-mass.msd --plot link.gp
    [ -L link.gp ]
    [ -s real.gp ]
    [ "$(stat -c %a real.gp)" = 640 ]
}
