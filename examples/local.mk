examplesdir = $(docdir)/examples
dist_examples_DATA = \
	examples/absorber.msd \
	examples/beam-K.mtx \
	examples/beam-M.mtx \
	examples/beam.msd \
	examples/building.msd \
	examples/car-with-stops.msd \
	examples/cart-pendulum.msd \
	examples/damper.csv \
	examples/double-pendulum.msd \
	examples/engine-on-mounts.msd \
	examples/isolated-building.msd \
	examples/first-order.msd \
	examples/frame-test.csv \
	examples/frame.msd \
	examples/mount.msd \
	examples/rotor.msd \
	examples/gear-train.msd \
	examples/geared-drive.msd \
	examples/half-car.msd \
	examples/hammer.csv \
	examples/hanging-mass.msd \
	examples/isolated-machine.msd \
	examples/lift-pendulum.c \
	examples/massless-point.msd \
	examples/one-mass.msd \
	examples/pendulum.msd \
	examples/position-input.msd \
	examples/quarter-car.msd \
	examples/response-spectrum.msd \
	examples/ring-down.csv \
	examples/ring-down.msd \
	examples/sampled-controller.msd \
	examples/servo.msd \
	examples/stick-slip.msd \
	examples/tour.c \
	examples/tour.ipynb \
	examples/tower.msd \
	examples/tremor.csv \
	examples/tune-plant.c \
	examples/two-masses.msd

noinst_PROGRAMS = examples/lift-pendulum examples/tour examples/tune-plant
examples_lift_pendulum_LDADD = lib/libmsd.la
examples_tour_LDADD = lib/libmsd.la
examples_tune_plant_LDADD = lib/libmsd.la
