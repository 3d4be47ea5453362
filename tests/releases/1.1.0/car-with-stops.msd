# A quarter car with a measured damper, stops at both ends of its travel, and a tyre that can leave
# the road. Up is positive, from the height at rest.
param ms = 320 kg, mu = 42 kg, ks = 22 kN/m, kt = 190 kN/m, scale = 1
input road

mass ms at body
mass mu at wheel
spring ks from wheel to body
force scale*table(@damper.csv, wheel' - body') on body - wheel
bump:    stop 250 kN/m from wheel to body gap 45 mm
rebound: stop 250 kN/m from body to wheel gap 70 mm
force max(kt*(road - wheel), -(ms + mu)*9.81 [m/s^2]) on wheel

output body, travel = wheel - body, comfort = body''
