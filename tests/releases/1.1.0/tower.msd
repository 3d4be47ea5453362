# A building of n equal storeys, shaken by the ground. Try --set n=40.
param n = 10, m = 200 t, k = 400 MN/m
input x0
for i in 1..n
    mass   m at x[i]
    spring k from x[i] to x[i-1]
end
damping modal 5 %
output sway = x[n] - x0, drift = x1 - x0
