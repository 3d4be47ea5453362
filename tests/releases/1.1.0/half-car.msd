# A car seen from the side, which bounces and pitches. Each axle hangs from a lever position:
# for small angles, a point a ahead of the centre of mass rises by bounce + a*pitch.
param m = 1200, J = 2100, a = 1.2, c = 1.5    # body; distances to the front and rear axles
param mw = 80, kt = 400000                    # each axle and its tyres
param kf = 56000, kr = 42000, b = 4000        # suspension
input road_front, road_rear

mass    m  at bounce
inertia J  at pitch
mass    mw at front
mass    mw at rear

spring kf from front to bounce + a*pitch
damper b  from front to bounce + a*pitch
spring kr from rear to bounce - c*pitch
damper b  from rear to bounce - c*pitch
spring kt from road_front to front
spring kt from road_rear to rear

output bounce, pitch
