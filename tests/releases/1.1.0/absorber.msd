# A small mass a, sprung and damped, soaks up the resonance of an undamped machine x.
# mu is the ratio of their masses; the tuning and damping follow Den Hartog's rule.
param mu = 0.05
param tuning = 1/(1 + mu), zeta = sqrt(3*mu/(8*(1 + mu)))
input f

mass   1  at x
spring 1  from x to ground
mass   mu at a
spring mu*tuning^2      from x to a
damper 2*zeta*mu*tuning from x to a
force  f on x

output x
