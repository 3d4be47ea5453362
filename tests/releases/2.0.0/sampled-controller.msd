# A digital PD controller, whose output is clamped and arrives one sample late.
param m = 1 kg, b = 1 N*s/m, k = 20 N/m
param kp = 40 N/m, kd = 6 N*s/m, period = 20 ms, most = 30 N
input r

mass m at x
spring k from x to ground
damper b from x to ground
output x, u = delay(clamp(sample(k*r + kp*(r - x) - kd*x', period), most), period)
force u on x
