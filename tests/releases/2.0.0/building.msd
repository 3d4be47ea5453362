# A five-storey shear frame in an earthquake, with masses and stiffnesses after Chopra.
# Floors are measured from the base, so the ground's acceleration ag pushes each with -m*ag.
param m = 45000, k = 5482000, c = 174000
input ag

mass m at x1; spring k from x1 to ground; damper c from x1 to ground
mass m at x2; spring k from x2 to x1;     damper c from x2 to x1
mass m at x3; spring k from x3 to x2;     damper c from x3 to x2
mass m at x4; spring k from x4 to x3;     damper c from x4 to x3
mass m at x5; spring k from x5 to x4;     damper c from x5 to x4
force -m*ag on x1 + x2 + x3 + x4 + x5

output roof = x5
