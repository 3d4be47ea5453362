# A motor drives a carriage through two gear stages, a flexible shaft, and a rack and pinion.
param J_motor = 12 kg*cm^2, J_idler = 30 kg*cm^2, J_wheel = 90 kg*cm^2, J_pinion = 20 kg*cm^2
param first = 3, second = 4, radius = 40 mm, m = 80 kg
param k = 6 kNm/rad, c = 0.5 Nms/rad, drag = 400 N*s/m
input T
inertia J_motor at motor
inertia J_idler at idler
inertia J_wheel at wheel
inertia J_pinion at pinion
mass    m at x
link idler = -motor/first
link wheel = -idler/second
link x = radius*pinion
spring k from wheel to pinion
damper c from wheel to pinion
damper drag from x to ground
torque T on motor
output speed = x', twist = wheel - pinion
