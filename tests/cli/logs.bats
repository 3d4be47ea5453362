#!/usr/bin/env bats
# Instruments' files, and fits whose truth is a closed form.

load common

# rows FORMAT: 101 rows of x'' + 0.8 x' + 80 x = 0 from x = 0.1, 0.02 s apart, as printf(row, t, x).
rows() {
    awk -v format="$1" 'BEGIN { w = sqrt(79.84); for (i = 0; i <= 100; i++) {
        t = i/50; x = 0.1*exp(-0.4*t)*(cos(w*t) + 0.4/w*sin(w*t)); line = format
        gsub(/ROW/, i, line); gsub(/MS/, 20*i, line); gsub(/TIME/, sprintf("%.2f", t), line)
        gsub(/CLOCK/, i < 50 ? sprintf("23:59:%06.3f", 59 + t) : sprintf("0:0:%.2f", t - 1), line)
        gsub(/DAY/, i < 50 ? "2024-02-29" : "2024-03-01", line)
        gsub(/NAMED/, i < 50 ? "29-Feb-2024" : "1 March 2024", line)
        gsub(/X/, sprintf("%13.5E", x), line); printf "%s", line } }'
}

fits() {
    json '(.parameters.b.value | near(0.4; 1e-3)) and (.parameters.k.value | near(40; 1e-4))' \
        msd-fit ring-down.msd --fit b,k,x0,v0,offset "$@" 2>warnings.txt
}

refused() {
    local pattern=$1
    shift
    fails 2 "$pattern" msd-fit ring-down.msd --fit b,k,x0,v0,offset "$@"
}

peer() {
    printf 'TEST\nNONE\nACCELERATION TIME SERIES IN UNITS OF G\nNPTS= %s, DT= .0200 SEC\n' "$1"
    rows X | fold -w 65
    echo
}

universal() {
    printf '%6d\n' -1 58
    printf '%s\n' x NONE NONE NONE NONE
    printf '%5d%10d%5d%10d %-10s%10d%4d %-10s%10d%4d\n' 1 0 0 0 NONE 0 0 NONE 0 0
    printf '%10d%10d%10d%13s%13s%13s\n' 2 "$1" 1 0.0 2.0E-02 0.0
    printf '%10d%5d%5d%5d %-20s %-20s\n' 17 0 0 0 Time s 8 0 0 0 x m 0 0 0 0 NONE NONE 0 0 0 0 NONE NONE
    rows X | fold -w 78
    printf '\n%6d\n' -1
}

@test "times of day, dates and stamps pass midnight" {
    for format in 'CLOCK,X\n' 'DAYTCLOCKZ,X\n' 'DAY CLOCK,X\n' 'NAMED CLOCK,X\n' 'CLOCK -> X\n'; do
        rows "$format" >log.txt
        fits log.txt
    done
}

@test "a log's own time wins over a stamp" {
    { echo '12:00:00.000 -> t,y' && rows '12:00:01.000 -> TIME,X\n'; } >log.txt
    fits log.txt
}

@test "values with no times need --log-step, and may run several to a line" {
    rows 'X\n' >log.txt
    refused --log-step log.txt
    fits log.txt --log-step 20ms
    rows X | fold -w 52 >log.txt
    fits log.txt --log-step 0.02
}

@test "milliseconds are converted if named, and suspected if not" {
    { echo time_ms,y && rows 'MS,X\n'; } >log.csv
    fits log.csv --si
    { echo time,y && rows 'MS,X\n'; } >log.csv
    run msd-fit ring-down.msd log.csv --fit b,k,x0,v0,offset
    [[ $output == *millisecond* ]]
}

@test "a PEER record, and counts that it does not bear out" {
    peer 101 >log.AT2
    fits log.AT2
    peer 102 >log.AT2
    refused 102 log.AT2
    peer 2000000000 >log.AT2
    refused 2000000000 log.AT2
}

@test "a universal file, and one cut short" {
    universal 101 >log.uff
    fits log.uff
    universal 101 | sed -n 1,20p >log.uff
    refused 'log.uff.*101' log.uff
}

@test "a binary universal file, in either byte order, and one cut short" {
    for order in 1 2; do
        {
            printf '%6d\n%6db%6d%6d%12d%12d\n' -1 58 "$order" 2 11 404
            universal 101 | sed -n 3,13p
            rows 'X\n' | python3 -c "import struct, sys
sys.stdout.buffer.write(struct.pack(' <>'[$order] + '101f', *map(float, sys.stdin)))"
            printf '%6d\n' -1
        } >log.uff
        fits log.uff
    done
    head -c -100 log.uff >cut.uff
    refused 'cut short' cut.uff
}

@test "LabVIEW with a time column for each channel" {
    labview() {
        printf 'LabVIEW Measurement\t\nSeparator\tTab\nDecimal_Separator\t.\nX_Columns\tMulti\n'
        printf '***End_of_Header***\t\n\t\nChannels\t2\t\t\t\n***End_of_Header***\t\n'
        printf 'X_Value\tcount\tX_Value\ty\tComment\n'
        rows "$1" | tr -d ' '
    }
    labview 'TIME\tROW\tTIME\tX\n' >log.lvm
    fits log.lvm
    labview 'MS\tROW\tTIME\tX\n' >log.lvm
    refused 'different times.*t=3' log.lvm
    fits log.lvm --column t=3
}

@test "LabVIEW with decimal commas and no time column" {
    {
        printf 'LabVIEW Measurement\t\nSeparator\tTab\nDecimal_Separator\t,\nX_Columns\tNo\n'
        printf '***End_of_Header***\t\n\t\nChannels\t1\t\nSamples\t7\t\nX0\t0,0\t\nDelta_X\t0,02\t\n'
        printf '***End_of_Header***\t\nX_Value\ty\tComment\n'
        rows '\tX\n' | tr -d ' ' | tr . ,
    } >log.lvm
    fits log.lvm
}

@test "an oscilloscope's start and increment" {
    { printf 'X,CH1,Start,Increment,\nSequence,Volt,-1.0,2.0e-02\n' && rows 'ROW,X,\n'; } >log.csv
    fits log.csv --column y=CH1
}

@test "msd-sim's MAT file, and one cut short" {
    msd-sim ring-down.msd --set b=0.4,k=40,x0=0.1,v0=0,offset=0 --until 2 --dt 0.02 --save log.mat
    fits log.mat
    head -c 400 log.mat >cut.mat
    refused cut.mat cut.mat
}

@test "--from leaves out a lead-in" {
    { echo t,y && printf '%s\n' -0.06,0.3 -0.04,0.2 -0.02,0.3 && rows 'TIME,X\n'; } >log.csv
    fits log.csv --from 0.06
}

@test "a frequency response, complex or as a magnitude alone" {
    awk 'BEGIN { print "Frequency (Hz),Real,Imag" >"complex.csv"; print "Frequency (Hz),Magnitude" >"size.csv"
        for (f = 0.1; f < 3; f += 0.05) { w = 8*atan2(1, 1)*f; re = 40 - 2*w*w; im = 0.4*w; n = re*re + im*im
            printf "%.9g,%.9g,%.9g\n", f, re/n, -im/n >"complex.csv"; printf "%.9g,%.9g\n", f, 1/sqrt(n) >"size.csv" } }'
    for log in complex.csv size.csv; do
        json '.parameters | (.m.value | near(2; 1e-6)) and (.b.value | near(0.4; 1e-6)) and (.k.value | near(40; 1e-6))' \
            msd-fit one-mass.msd "$log" --fit m,b,k
    done
}

# Each half cycle is a cosine about F/k = 0.002, on the side that it starts from.
@test "dry friction is told from viscous, and its absence from the model is noticed" {
    awk 'BEGIN { print "t,x"; pi = 4*atan2(1, 1); for (t = 0; t < 6; t += 0.02) {
        n = int(5*t/pi); printf "%.2f,%.9f\n", t, (0.098 - 0.004*n)*cos(5*t) + (n % 2 ? -0.002 : 0.002) } }' >log.csv
    model='mass 1 at x; spring k from x to ground; damper b from x to ground; init x = x0'
    json '.parameters | (.F.value | near(0.05; 1e-3)) and (.b.value | fabs) < 1e-3' \
        msd-fit -e "$model; friction F from x to ground" log.csv --fit b,k,F,x0
    run msd-fit -e "$model" log.csv --fit b,k,x0
    [[ $output == *"times the log's own noise"* ]]
}

# On its way to the top, a pendulum follows 4 atan(exp(w t)) - pi.
@test "a pendulum that swings nearly to the top" {
    awk 'BEGIN { print "t,th"; for (t = 0; t < 1.5; t += 0.01)
        printf "%.2f,%.9f\n", t, 4*atan2(exp(3*t - 2), 1) - 4*atan2(1, 1) }' >log.csv
    json '.parameters.q.value | near(9; 1e-5)' \
        msd-fit -e "th'' + q*sin(th) = 0; init th = a, th' = v" log.csv --fit q,a,v
}

@test "MAT files that are compressed, or have a variable for each column" {
    for kind in matrix variables; do
        laboratory "$kind" log.mat
        fits log.mat --column y="$([ "$kind" = matrix ] && echo 2 || echo y)"
    done
    head -c -9 log.mat >cut.mat
    refused 'cut short' cut.mat
}

@test "a workbook's sheets, letters, dates and shared strings" {
    laboratory workbook log.xlsx
    fits log.xlsx
    grep "sheet 'Run 1'" warnings.txt
    json '.summary.y.peak | near(0.3)' msd-sim -e 'input u; output y = u' --summary --until 1 --drive '@log.xlsx:Run 2!D'
    refused "no sheet 'Run 3'.*'Run 2'" 'log.xlsx:Run 3'
    head -c 900 log.xlsx >cut.xlsx
    refused 'cut short' cut.xlsx
    laboratory empty-workbook log.xlsx
    refused 'no rows of numbers' log.xlsx
    printf '\xd0\xcf\x11\xe0\xa1\xb1' >log.xls
    refused 'save it as .xlsx' log.xls
}

@test "what expands past the limit is refused, under a cap on memory" {
    ! sanitized || skip 'the sanitizer reserves too much'
    laboratory huge-matrix log.mat
    laboratory huge-workbook log.xlsx
    ulimit -v 2000000
    for log in log.mat log.xlsx; do
        OPENBLAS_NUM_THREADS=1 fails 3 'expands past' msd-sim one-mass.msd --drive "@$log"
    done
}

@test "WAV, SMC and V2 records, and each cut short" {
    for case in sound:channel2 smc:1 v2:displacement; do
        laboratory "${case%:*}" record
        fits record --column y="${case#*:}"
        head -c -30 record >part
        refused 'cut short' part
    done
    json '.summary.y.peak | near(0.3)' msd-sim -e 'input u; output y = u' --summary --until 1 --drive @record
}

@test "text in another encoding matters only where it is needed" {
    { echo 'time (s),y (mm),Größe (°C)' && rows 'TIME,X,20\n' | awk -F, '{ print $1 "," 1000*$2 ",20" }'; } >plain.csv
    iconv -t cp1252 plain.csv >log.csv
    fits log.csv
    sed 's/mm/µm/' plain.csv | iconv -t cp1252 >log.csv
    refused --encoding log.csv
    json '.parameters.x0.value | near(1e-4; 1e-3)' msd-fit ring-down.msd log.csv --fit b,k,x0,v0,offset --encoding windows-1252
    iconv -t utf-16 plain.csv >log.csv
    refused --encoding log.csv
    fits log.csv --encoding utf-16
    refused 'no encoding' log.csv --encoding nonsense
}

@test "labelled serial output" {
    for format in 't:TIME,y:X\n' 'time = MS ms  y =X\n' '>t:TIME\n>y:X\n' 'CLOCK -> y:X\n'; do
        { echo 'Ready' && rows "$format"; } >log.txt
        fits log.txt
    done
}

@test "runs side by side, late columns, notes, remarks and trailing minus signs" {
    { echo 'Time (s) Run #1,y Run #1,Time (s) Run #2,y Run #2' && rows 'ROW,1,TIME,X\n'; } >log.csv
    fits log.csv --column 'y=y Run #2'
    { echo t,y && rows 'TIME,X\n' | sed '1,2s/,.*/,/'; } >log.csv
    json '.parameters.x0.value | near(0.1; 1e-4)' msd-fit ring-down.msd log.csv --fit b,k,x0,v0,offset
    { echo '#Order: Time Z(+); Y(+)' && rows 'TIME X 0\n'; } >log.txt
    fits log.txt
    { echo 'Time in s,C1 in V' && rows 'TIME,X\n' | sed -E 's/ -(.*)/\1-/'; } >log.csv
    fits log.csv --column y=C1
    { printf 'x-axis,1,\nsecond,Volt,\n' && rows 'TIME,X\n'; } >log.csv
    fits log.csv --column y=2
}

@test "LabVIEW with no line end after its last row" {
    {
        printf 'LabVIEW Measurement\t\nX_Columns\tOne\n***End_of_Header***\t\nX_Value\ty\tComment\n'
        rows 'TIME\tX\n' | tr -d ' ' | head -c -1
    } >log.lvm
    fits log.lvm
    head -c -5 log.lvm >cut.lvm
    refused 'cut short' cut.lvm
}

@test "a table with a note beside it, or with its columns swapped" {
    printf 'force (N),velocity (m/s),note\n-20,-2,rebound\n0,0,\n20,2,bump\n' >law.csv
    json '.summary.x.final | near(0.1*(1 - (-10 | exp)); 1e-7)' msd-sim --summary --until 1 \
        -e "mass 1 at x; force -table(@law.csv, x') on x; init x' = 1"
}

@test "a long log gives what a stream of it gives" {
    for separator in ',' ' ' '\t'; do
        awk -v OFS="$separator" 'BEGIN { print "t", "a", "u"; for (i = 0; i < 70000; i++) {
            if (i == 50000) printf "# a remark\r\n\n"; print i/1000, (i == 60000 ? "\"a b\"" : i), sin(i/300) } }' >log.csv
        msd-sim first-order.msd --drive @log.csv:u --summary --until 69 >long.txt
        msd-sim first-order.msd --drive @/dev/stdin:u --summary --until 69 < <(cat log.csv) | diff long.txt -
    done
    printf '70\t1\toops\n' >>log.csv
    fails 2 "row 70004, column 3: 'oops'" msd-sim first-order.msd --drive @log.csv:u
}

@test "a row of accountants' negatives, or a spectrum's empty first cell, is not dropped" {
    printf 'speed,force\n(1.5),(2700)\n(0.2),(750)\n0,0\n0.2,380\n1.5,1420\n' >law.csv
    fails 2 'law.csv:2: .*in parentheses' msd-sim -e 'input u; output y = table(@law.csv, u)'
    printf 'f (Hz),psd\n20,\n80,0.04\n350,0.04\n2000,0.007\n' >psd.csv
    fails 2 'psd.csv:2: .*no density' msd-freq one-mass.msd --psd @psd.csv
}
