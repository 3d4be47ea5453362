# An engine on four rubber mounts, shaken by a vertical force in one cylinder. x runs along the
# crankshaft, and z is up.
param kr = 120 kN/m, kz = 240 kN/m, eta = 0.12
input f

body engine mass 180 kg inertia (6.5, 13, 11, 0, 0, -1.2) [kg m^2]
front_left: spring (kr, kr, kz) from engine(0.35 m, 0.25 m, -0.15 m) to ground loss eta
front_right: spring (kr, kr, kz) from engine(0.35 m, -0.25 m, -0.15 m) to ground loss eta
rear_left: spring (kr, kr, kz) from engine(-0.3 m, 0.2 m, -0.1 m) to ground loss eta
rear_right: spring (kr, kr, kz) from engine(-0.3 m, -0.2 m, -0.1 m) to ground loss eta

force (0, 0, f) on engine(0.15 m, 0.03 m, 0 m)
output floor = force(front_left.z) + force(front_right.z) + force(rear_left.z) + force(rear_right.z)
