# The same mass hung from the ceiling, with x measured down from the spring's free length.
# Gravity is a constant load: it moves the equilibrium to m g/k and changes nothing else,
# as `msd-step --deviation` shows.
param m = 2, b = 3, k = 50, g = 9.81
input f

mass    m at x
spring  k from x to ground
damper  b from x to ground
force   f on x
gravity g
