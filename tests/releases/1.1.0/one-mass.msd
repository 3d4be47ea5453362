# The simplest case: m x'' + b x' + k x = f. It rings at 4.4 rad/s and settles at f/k.
param m = 1, b = 1, k = 20
input f

mass   m at x
spring k from x to ground
damper b from x to ground
force  f on x
