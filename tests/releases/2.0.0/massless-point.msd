# A spring and a damper in series hold a mass. Their joint y has no mass, so it adds one state
# rather than two. The damper creeps under a steady force: there is a pole at 0.
param m = 1, b = 4, k = 20
input f

mass   m at x
node   y
spring k from x to y
damper b from y to ground
force  f on x

output y
