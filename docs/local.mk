dist_doc_DATA = \
	NEWS.md \
	docs/algorithms.md \
	docs/architecture.md \
	docs/c-api.md \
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
	docs/tools/msd-tune.md

imagedir = $(docdir)/images
dist_image_DATA = \
	docs/images/bump.png \
	docs/images/car.svg \
	docs/images/family.png \
	docs/images/hammer.png \
	docs/images/locus.png \
	docs/images/schematic.svg \
	docs/images/spectrum.png \
	docs/images/step.png

# The man pages are made from the same Markdown, so that each thing is written once.
if HAVE_LOWDOWN
man1_MANS = docs/tools/msd-fit.1 docs/tools/msd-freq.1 docs/tools/msd-modes.1 \
	docs/tools/msd-poles.1 docs/tools/msd-sim.1 docs/tools/msd-step.1 docs/tools/msd-sweep.1 \
	docs/tools/msd-tf.1 docs/tools/msd-tune.1 docs/tools/msd-draw.1 docs/tools/msd-report.1 \
	docs/tools/msd-design.1
man5_MANS = docs/msd.5
CLEANFILES += $(man1_MANS) $(man5_MANS)
$(man1_MANS): docs/tools/common.md
endif

EXTRA_DIST += docs/man.awk
TO_MAN = $(AWK) -f $(srcdir)/docs/man.awk
MAN_FLAGS = -s -Tman --out-no-smarty -M source='$(PACKAGE_STRING)'

.md.1:
	$(AM_V_GEN)$(MKDIR_P) docs/tools && $(TO_MAN) $< $(srcdir)/docs/tools/common.md | \
		$(LOWDOWN) $(MAN_FLAGS) -M title=$(*F) -M section=1 -o $@

docs/msd.5: docs/language.md
	$(AM_V_GEN)$(MKDIR_P) docs && $(TO_MAN) $(srcdir)/docs/language.md | \
		$(LOWDOWN) $(MAN_FLAGS) -M title=msd -M section=5 -o $@
