# A three-storey test frame, struck at the top. frame-test.csv has its responses, which were
# computed with storeys of 21, 17 and 18 kN/m, and then given noise.
param k1 = 20 kN/m, k2 = 20 kN/m, k3 = 20 kN/m
input f
mass   5.2 kg at x1
mass   5.0 kg at x2
mass   3.1 kg at x3
spring k1 from x1 to ground
spring k2 from x2 to x1
spring k3 from x3 to x2
damping rayleigh 0.8, 1.5e-4
force  f on x3
