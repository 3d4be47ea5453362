# M is pushed, and drags m along through a spring and a damper. Nothing ties either to the
# ground, so the pair drifts: there are two poles at 0.
param M = 2, m = 1, k = 20, b = 1
input f

mass   M at x
mass   m at y
spring k from x to y
damper b from x to y
force  f on x

output y
