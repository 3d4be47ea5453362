# Lists each place where the result on standard input no longer holds what $old did.
# Prose may be respelt, an error bound tightened, and keys added.
def lost($old; $path):
    . as $new
    | if type != ($old | type) then "\($path) was \($old), and is \(.)"
    elif type == "object" then
        ($old | keys - ["reason", "formula", "radius"])[] as $key
        | if has($key) then .[$key] | lost($old[$key]; "\($path).\($key)")
        else "\($path).\($key) is gone" end
    elif type == "array" and length == ($old | length) then
        range(length) as $i | .[$i] | lost($old[$i]; "\($path)[\($i)]")
    elif . == $old or (type == "number" and (. - $old | fabs) <= 1e-8*($old | fabs) + 1e-11) then empty
    else "\($path) was \($old), and is \($new)" end;

lost($old; "")
