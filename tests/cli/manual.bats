#!/usr/bin/env bats
# The manual against the tools.
load common

# Runs the commands in a page's console blocks, and compares what they print with what it shows.
# A block of msd whose first line names a file is saved as that. A cross-check's difference is
# rounding error, which depends on the processor.
replay() {
    awk '/^```/ { kind = $0; file = ""; first = NR + 1; next }
        kind == "```msd" && NR == first && match($0, /[a-z-]+[.]msd/) { file = substr($0, RSTART, RLENGTH) }
        file { print >file }
        kind == "```console"' "$SOURCE/$1" >shown.txt
    grep -q '^\$ ' shown.txt
    ln -s . examples
    local line output command='' rounding='s/differs by [-+.e0-9]*/differs by/'
    while IFS= read -r line; do
        [[ $command || $line == '$ '* ]] || continue
        printf '%s\n' "$line"
        command+=$line$'\n'
        [[ $line != *\\ ]] || continue
        # A command fails exactly when it shows an error. With pipefail, head could fail any.
        if output=$(bash -c "${command#$ }" 2>&1 </dev/null; status=$?; echo .; exit $status); then
            [[ $output != *error:* || $command == *'|'* ]] || echo "(this exits with 0)"
        else
            [[ $output == *error:* ]] || echo "(this fails)"
        fi
        printf '%s' "${output%.}"
        command=
    done <shown.txt >printed.txt
    diff <(sed "$rounding" shown.txt) <(sed "$rounding" printed.txt)
}

@test "the README's commands print what it shows" {
    replay README.md
}

@test "the tutorial's commands print what it shows, from an empty folder" {
    rm ./*
    replay docs/tutorial.md
    grep -q 'Front suspension' car.html
}

@test "the recipes' commands print what they show" {
    replay docs/recipes.md
}

@test "the model language's examples print what they show" {
    replay docs/language.md
}

@test "the examples of JSON and of a log print what they show" {
    replay docs/json.md
    rm examples
    replay docs/logs.md
}

@test "each tool's page starts with an example, which prints what it shows" {
    for tool in msd $TOOLS; do
        [ "$(sed -n 5p "$SOURCE/docs/tools/$tool.md")" = '```console' ]
        rm -f examples
        replay "docs/tools/$tool.md"
    done
}

@test "the index has every example, with its present schematic" {
    for model in *.msd; do
        grep -qF "[$model]" "$SOURCE/docs/examples.md"
        diff <(grep -o '>[^<]*</t' "$SOURCE/docs/images/examples/${model%.msd}.svg") \
            <(msd-draw "$model" --plot out.svg && grep -o '>[^<]*</t' out.svg)
    done
}

@test "a man page has the usual sections, and describes no option that its tool lacks" {
    for tool in $TOOLS msd-view; do
        MANWIDTH=1000 man -l "$BUILD/docs/tools/$tool.1" >page.txt
        [ "$(grep -cxE 'NAME|SYNOPSIS|DESCRIPTION|OPTIONS|EXAMPLES|SEE ALSO' page.txt)" -eq 6 ]
        "$tool" -h >help.txt
        grep -oP '^ +(o|[^\s\w]+) +\K--[a-z-]+' page.txt | while read -r option; do grep -q -- "$option" help.txt; done
    done
}

@test "each option in --help is in the tool's man page and in its completion" {
    # shellcheck source=tools/completion.bash
    source "$SOURCE/tools/completion.bash"
    for tool in $TOOLS msd-view; do
        MANWIDTH=1000 man -l "$BUILD/docs/tools/$tool.1" >page.txt
        _msd "$tool" -- "$tool"
        for option in $("$tool" --help | sed '/^Examples/,$d' | grep -oE -- '--[a-z-]+'); do
            grep -qE -- "$option([^a-z-]|$)" page.txt
            [[ " ${COMPREPLY[*]} " == *" $option "* ]]
        done
    done
    _msd msd-tf la --format
    [ "${COMPREPLY[*]}" = latex ]
    COMP_CWORD=1 _msd msd st msd
    [ "${COMPREPLY[*]}" = step ]
    COMP_WORDS=(msd draw --lay)
    COMP_CWORD=2 _msd msd --lay draw
    [ "${COMPREPLY[*]}" = --layout ]
}

@test "the examples in --help run" {
    printf 't,height\n0,0\n1,0.1\n' >road.csv
    msd-step one-mass.msd --format csv | sed '1s/.*/t,Position,Force/; 2,$s/$/,1/' >rig.csv
    for tool in $TOOLS; do "$tool" --help | sed '1,/^Examples/d'; done >examples.sh
    [ "$(wc -l <examples.sh)" -ge 16 ]
    bash -e examples.sh >/dev/null
}

@test "links in the manual lead somewhere" {
    cd "$SOURCE"
    for page in README.md NEWS.md docs/*.md docs/tools/*.md; do
        while read -r link; do
            [ -e "$(dirname "$page")/$link" ]
        done < <(grep -oP '\]\(\K[^)#]+' "$page")
    done
}
