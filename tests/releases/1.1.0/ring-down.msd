# A weighed mass swings freely, and a sensor with an offset reads it from mid-swing on.
# ring-down.csv is a synthetic log for msd-fit: this model with b = 0.35, k = 42, x0 = -80,
# v0 = 310 and offset = 12, plus noise of standard deviation 0.5, rounded to whole counts.
param m = 0.5, b, k, x0, v0, offset

mass   m at x
spring k from x to ground
damper b from x to ground

init x = x0, x' = v0
output y = x + offset
