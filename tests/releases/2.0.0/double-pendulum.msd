# Two pendulums, one hung from the other. From a large swing its motion is chaotic.
param m1 = 1 kg, m2 = 1 kg, l1 = 1 m, l2 = 1 m, g = 9.81 m/s^2
node th1, th2                   # the angle of each from straight down

point A = l1*(sin(th1), -cos(th1))
point B = A + l2*(sin(th2), -cos(th2))
mass m1 at A
mass m2 at B
gravity (0, -g)

init th1 = 1 rad, th2 = -0.5 rad
