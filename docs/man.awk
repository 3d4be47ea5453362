# Reshapes pages of the manual for man: the first title becomes the NAME section, headings go up a
# level, and links become their text.
/^```/ { fenced = !fenced }
NR == 1 { sub(/^# /, ""); sub(/: /, " - "); print "# NAME\n\n" $0 "\n\n# DESCRIPTION"; next }
FNR == 1 { print ""; next }
!fenced && /^## / { print "# " toupper(substr($0, 4)); next }
!fenced {
    while (match($0, /\[[^]]*\]\([^)]*\.md[^)]*\)/)) {
        link = substr($0, RSTART + 1, RLENGTH - 1)
        $0 = substr($0, 1, RSTART - 1) substr(link, 1, index(link, "]") - 1) substr($0, RSTART + RLENGTH)
    }
}
{ print }
