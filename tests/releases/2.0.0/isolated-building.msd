# Three storeys on lead-rubber bearings, which yield in an earthquake. Places count from the ground,
# whose acceleration is the input.
include parts
param m = 100 t, E = 30 GPa, I = 0.012 m^4, h = 3 m
param kb = 40 MN/m, Fy = 300 kN
input quake

mass m at x0
bearings: spring kb from x0 to ground yield Fy hardening 0.1
for i in 1..3
    mass m at x[i]
    storey[i]: column(x[i], x[i-1], E, I, h)
end
damping modal 0.02, 0.03, 0.05
force -m*quake on x0 + x1 + x2 + x3

output base = x0, drift = x1 - x0, shear = force(bearings)
