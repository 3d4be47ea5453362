# One corner of a bus: the body rides on a suspension, and the wheel on its tyre.
# The figures are from the University of Michigan's Control Tutorials for MATLAB and Simulink.
param mb = 2500, mw = 320       # body and wheel, kg
param ks = 80000, bs = 350      # suspension, N/m and N s/m
param kt = 500000, bt = 15020   # tyre
input road

mass   mb at body
mass   mw at wheel
spring ks from wheel to body
damper bs from wheel to body
tyre_k: spring kt from road to wheel
tyre_b: damper bt from road to wheel

output body, travel = body - wheel, comfort = body''
output tyre = force(tyre_k) + force(tyre_b)
