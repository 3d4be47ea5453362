# A pump on four rubber mounts, typed as its data sheets give it. Its rotor is out of balance.
param m = 250 kg, mounts = 4, k = 120 N/mm, c = 0.4 kN*s/m
param unbalance = 1500 g*mm, speed = 1450 rpm
param shaking = unbalance*speed^2
input f, rotor   # to run it, drive rotor with sin(speed*t)
mass   m at x
springs: spring mounts*k from x to ground
dampers: damper mounts*c from x to ground
force  f + shaking*rotor on x
output x, to_floor = force(springs) + force(dampers)
