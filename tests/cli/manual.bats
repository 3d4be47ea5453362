#!/usr/bin/env bats
# The manual against the tools.
load common

# Runs the commands in a page's console blocks, and compares what they print with what it shows.
replay() {
    awk '/^```/ { inside = $0 == "```console"; next } inside' "$SOURCE/$1" >shown.txt
    grep -q '^\$ ' shown.txt
    ln -s . examples
    sed -n 's/^\$ //p' shown.txt | while IFS= read -r line; do
        printf '$ %s\n' "$line"
        bash -c "$line" 2>&1 </dev/null || true
    done | diff shown.txt -
}

@test "the README's commands print what it shows" {
    replay README.md
}

@test "the tutorial's commands print what it shows" {
    replay docs/tutorial.md
}

@test "each option in --help is in the tool's man page and in its completion" {
    # shellcheck source=tools/completion.bash
    source "$SOURCE/tools/completion.bash"
    for tool in $TOOLS; do
        MANWIDTH=1000 man -l "$BUILD/docs/tools/$tool.1" >page.txt
        _msd "$tool" -- "$tool"
        for option in $("$tool" --help | sed '/^Examples/,$d' | grep -oE -- '--[a-z-]+'); do
            grep -qE -- "$option([^a-z-]|$)" page.txt
            [[ " ${COMPREPLY[*]} " == *" $option "* ]]
        done
    done
    _msd msd-tf la --format
    [ "${COMPREPLY[*]}" = latex ]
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
    for page in README.md docs/*.md docs/tools/*.md; do
        while read -r link; do
            [ -e "$(dirname "$page")/$link" ]
        done < <(grep -oP '\]\(\K[^)#]+' "$page")
    done
}
