# Position control of a load through an N:1 gear and a shaft that twists. The controller is
# a PID with a filtered derivative, written as a block in s; K scales all of it.
param Jm = 0.002, Jl = 0.5, N = 10, k = 2000, c = 0.5, bm = 0.001, K = 0.4
input r

inertia Jm at motor
inertia Jl at load
damper  bm from motor to ground
spring  k  from motor/N to load
damper  c  from motor/N to load
torque  K*(20 + 40/s + 0.5*s/(0.002*s + 1))*(r - load) on motor

output load
