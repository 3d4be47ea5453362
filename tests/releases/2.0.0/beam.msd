# A steel cantilever, 1 m by 40 mm by 10 mm, from the matrices of 8 cubic elements, with a sensor at
# its tip. Odd coordinates are deflections, and even ones slopes.
param sensor = 150 g
input f
mass   @beam-M.mtx at q
spring @beam-K.mtx at q
mass   sensor at q15
damping rayleigh 0.5 [1/s], 0.02 ms
force  f on q15
output tip = q15
