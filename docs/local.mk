dist_doc_DATA = \
	NEWS.md \
	docs/algorithms.md \
	docs/architecture.md \
	docs/c-api.md \
	docs/examples.md \
	docs/install.md \
	docs/json.md \
	docs/language.md \
	docs/limits.md \
	docs/logs.md \
	docs/performance.md \
		docs/python.md \
	docs/recipes.md \
	docs/tutorial.md

tooldocdir = $(docdir)/tools
dist_tooldoc_DATA = \
	docs/tools/common.md \
	docs/tools/msd-design.md \
	docs/tools/msd-draw.md \
	docs/tools/msd-fit.md \
	docs/tools/msd-freq.md \
	docs/tools/msd-modes.md \
	docs/tools/msd-poles.md \
	docs/tools/msd-report.md \
	docs/tools/msd-sim.md \
	docs/tools/msd-step.md \
	docs/tools/msd-sweep.md \
	docs/tools/msd-tf.md \
	docs/tools/msd-tune.md \
	docs/tools/msd-view.md \
	docs/tools/msd.md

imagedir = $(docdir)/images
dist_image_DATA = \
	docs/images/bode.png \
	docs/images/bump.png \
	docs/images/car.svg \
	docs/images/design.png \
	docs/images/family.png \
	docs/images/fit.png \
	docs/images/forces.svg \
	docs/images/hammer.png \
	docs/images/locus.png \
	docs/images/map.png \
	docs/images/modes.png \
	docs/images/motion.png \
	docs/images/poles.png \
	docs/images/spectrum.png \
	docs/images/step.png \
	docs/images/symbols.svg \
	docs/images/tune.png \
	docs/images/view.png

schematicdir = $(imagedir)/examples
dist_schematic_DATA = \
	docs/images/examples/absorber.svg \
	docs/images/examples/beam.svg \
	docs/images/examples/building.svg \
	docs/images/examples/car-with-stops.svg \
	docs/images/examples/cart-pendulum.svg \
	docs/images/examples/double-pendulum.svg \
	docs/images/examples/engine-on-mounts.svg \
	docs/images/examples/first-order.svg \
	docs/images/examples/frame.svg \
	docs/images/examples/gear-train.svg \
	docs/images/examples/geared-drive.svg \
	docs/images/examples/half-car.svg \
	docs/images/examples/hanging-mass.svg \
	docs/images/examples/isolated-building.svg \
	docs/images/examples/isolated-machine.svg \
	docs/images/examples/massless-point.svg \
	docs/images/examples/mount.svg \
	docs/images/examples/one-mass.svg \
	docs/images/examples/pendulum.svg \
	docs/images/examples/position-input.svg \
	docs/images/examples/quarter-car.svg \
	docs/images/examples/response-spectrum.svg \
	docs/images/examples/ring-down.svg \
	docs/images/examples/rotor.svg \
	docs/images/examples/sampled-controller.svg \
	docs/images/examples/servo.svg \
	docs/images/examples/stick-slip.svg \
	docs/images/examples/tower.svg \
	docs/images/examples/two-masses.svg

# The man pages are made from the same Markdown, so that each thing is written once.
if HAVE_LOWDOWN
man1_MANS = docs/tools/msd-fit.1 docs/tools/msd-freq.1 docs/tools/msd-modes.1 \
	docs/tools/msd-poles.1 docs/tools/msd-sim.1 docs/tools/msd-step.1 docs/tools/msd-sweep.1 \
	docs/tools/msd-tf.1 docs/tools/msd-tune.1 docs/tools/msd-draw.1 docs/tools/msd-report.1 \
	docs/tools/msd-design.1 docs/tools/msd-view.1 docs/tools/msd.1
man5_MANS = docs/msd.5
CLEANFILES += $(man1_MANS) $(man5_MANS)
$(man1_MANS): docs/tools/common.md docs/man.awk $(bin_PROGRAMS) $(bin_SCRIPTS)
endif

EXTRA_DIST += docs/man.awk
TO_MAN = $(AWK) -f $(srcdir)/docs/man.awk
MAN_FLAGS = -s -Tman --out-no-smarty -M source='$(PACKAGE_STRING)'

.md.1:
	$(AM_V_GEN)$(MKDIR_P) docs/tools && tool=$* && "tools/$${tool##*/}" --help >$@.help && \
		$(TO_MAN) help=$@.help $< $(srcdir)/docs/tools/common.md | \
		$(LOWDOWN) $(MAN_FLAGS) -M title=$(*F) -M section=1 -o $@ && rm $@.help

docs/msd.5: docs/language.md
	$(AM_V_GEN)$(MKDIR_P) docs && $(TO_MAN) $(srcdir)/docs/language.md | \
		$(LOWDOWN) $(MAN_FLAGS) -M title=msd -M section=5 -o $@
