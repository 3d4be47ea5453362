# One storey of natural period T on shaking ground. Swept over T, its peak is a response spectrum:
#   msd-sweep response-spectrum.msd --drive @tremor.csv --vary T=0.02:10:300:log \
#       --measure 'peak(x),w^2*peak(x)' --plot spectrum.png
# The record is synthetic: filtered noise under an envelope.
param T = 1 s, zeta = 0.05, w = 2*pi/T
input shaking

x'' + 2*zeta*w*x' + w^2*x = -shaking
