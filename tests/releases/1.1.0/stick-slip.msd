# A block dragged slowly by a spring. It sticks until the spring beats the static friction.
param m = 2 kg, k = 200 N/m, speed = 20 mm/s

var hand
hand = speed*t
mass m at x
spring k from hand to x
floor: friction 4 N from x to ground static 6 N

output x, rub = force(floor)
