# A motor that turns a load through a gear and a shaft, under a PID controller with a notch at the
# shaft's resonance. Computing and holding the torque delay it.
param Jm = 1.2 kg*cm^2, Jl = 45 kg*cm^2, N = 5
param k = 800 N*m/rad, c = 0.04 N*m*s/rad, bm = 0.0005 N*m*s/rad
param kp = 5, ki = 60, kd = 0.05, lag = 0.3 ms, notch = 2*pi*106, late = 375 us
input r
var u

inertia Jm at motor; inertia Jl at load
spring k from motor/N to load; damper c from motor/N to load
damper bm from motor to ground

u = (kp + ki/s + kd*s/(lag*s + 1))*(s^2 + 0.1*notch*s + notch^2)/(s^2 + notch*s + notch^2)*(r - motor)
torque delay(u, late) on motor
output motor
