# A lag with time constant 1/a, written as its differential equation. It starts from x = 1.
param a = 2, b = 3
input u

x' = -a*x + b*u
init x = 1
