# Reshapes pages of the manual for man. The title becomes NAME, the usage SYNOPSIS, and the first
# block EXAMPLES. Of the shared page, only the options in the file `help` are kept.
function without_links(line,    link) {
    while (match(line, /\[[^]]*\]\([^) ]*(\.md|#)[^) ]*\)/)) {
        link = substr(line, RSTART + 1, RLENGTH - 1)
        line = substr(line, 1, RSTART - 1) substr(link, 1, index(link, "]") - 1) substr(line, RSTART + RLENGTH)
    }
    return line
}

NR == 1 {
    while (help && (getline line <help) > 0) {
        if (listing) examples = examples "$" substr(line, 2) "\n"
        else if (line ~ /^  / && match(line, /--[a-z-]+/)) takes[substr(line, RSTART, RLENGTH)] = 1
        listing = listing || line == "Examples:"
    }
    sub(/^# /, "")
    name = substr($0, 1, index($0, ":") - 1)
    sub(/: /, " - ")
    print "# NAME\n\n" $0 "\n\n# " (help ? "SYNOPSIS" : "DESCRIPTION")
    next
}
FNR == 1 { shared = 1; print ""; next }
shared && !("--set" in takes) { next }
help && NR == 3 { print $0 "\n\n# DESCRIPTION"; next }
/^```/ { fenced = !fenced; blocks += fenced }
help && !shared && blocks == 1 && (fenced || /^```/) { if (!/^```/) first = first $0 "\n"; next }
fenced { print; next }
/^!\[/ { next }
!/^  / { skipped = shared && /^- `-/ && match($0, /--[a-z-]+/) && !(substr($0, RSTART, RLENGTH) in takes) }
skipped { next }
/^## / { print "# " toupper(substr($0, 4)); next }
{ print without_links($0) }

END {
    if (help) print "\n# EXAMPLES\n\n```\n" first (examples ? "\n" : "") examples "```"
    printf "\n# SEE ALSO\n\n%s", (!help ? "msd(1)" : name == "msd" ? "msd(5)" : "msd(1), msd(5)")
    count = split("view tf poles step sim freq modes sweep tune fit design draw report", tools)
    for (k = 1; k <= count; k++)
        if ("msd-" tools[k] != name) printf ", msd-%s(1)", tools[k]
    print ". The whole manual, with every limit and the formats of logs and JSON, is in share/doc/msd."
}
