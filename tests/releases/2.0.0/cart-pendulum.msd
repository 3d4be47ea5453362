# A pendulum that hangs from a cart, which a force pushes along a rail.
param M = 2 kg, m = 1 kg, l = 0.5 m, k = 50 N/m, c = 1 N*s/m, g = 9.81 m/s^2
input f
node x, th                      # the cart's place, and the angle from straight down

point bob = (x + l*sin(th), -l*cos(th))
mass M at (x, 0)
mass m at bob
gravity (0, -g)

spring k from x to ground
damper c from x to ground
force f on x
