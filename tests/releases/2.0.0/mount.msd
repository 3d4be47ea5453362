# An instrument on a rubber mount, whose base u is shaken.
param m = 10 kg, k = 40 N/mm, b = 250 N*s/m
input u
mass   m at x
spring k from x to u
damper b from x to u
output acc = x'', sway = x - u
