# A pendulum on a rigid rod, let go from high up. The angle is from straight down.
# For that free motion: msd-sim pendulum.msd --drive 0
param m = 1 kg, l = 0.5 m, b = 0.05 Nms/rad, g = 9.81 m/s^2
input T

m*l^2*th'' + b*th' + m*g*l*sin(th) = T
init th = 80 deg
