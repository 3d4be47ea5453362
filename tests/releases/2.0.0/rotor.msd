# An overhung disc that tilts about two axes. Its spin couples them, and splits their frequency.
param It = 0.02 kg*m^2, Ip = 0.03 kg*m^2, kt = 4 kN*m/rad, bt = 0.2 N*m*s, speed = 3000 rpm
input T
It*a'' + bt*a' + Ip*speed*b' + kt*a = T
It*b'' + bt*b' - Ip*speed*a' + kt*b = 0
