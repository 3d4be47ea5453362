# The input is a position, not a force. The point y pulls a spring, the spring pulls the
# massless piston z, and the piston drags its cylinder x, which is sprung to the wall.
param m = 1, b = 4, k1 = 30, k2 = 20
input y

mass   m  at x
node   z
spring k1 from y to z
damper b  from z to x
spring k2 from x to ground

output x
