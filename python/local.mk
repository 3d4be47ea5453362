# The module is these files beside the library and its headers, from which it reads each prototype.
PYTHON_MODULE = python/msd/__init__.py python/msd/_jobs.py python/msd/_library.py \
	python/msd/_sources.py python/msd/_studies.py python/msd/errors.py python/msd/formulas.py \
	python/msd/model.py python/msd/pictures.py python/msd/py.typed python/msd/results.py
EXTRA_DIST += pyproject.toml python/backend.py $(PYTHON_MODULE) python/tests/conftest.py

python/stage: lib/libmsd.la $(PYTHON_MODULE) $(pkginclude_HEADERS)
	$(AM_V_GEN)rm -rf $@ && $(MKDIR_P) $@/msd/include && \
		cp lib/.libs/libmsd.so $@/msd && \
		(cd $(srcdir) && cp $(PYTHON_MODULE) '$(abs_builddir)/$@/msd' && \
		cp $(pkginclude_HEADERS) '$(abs_builddir)/$@/msd/include') && chmod -R u+w $@

PYTHON_TESTS = python/tests/test_model.py python/tests/test_peers.py python/tests/test_safety.py \
	python/tests/test_studies.py
EXTRA_DIST += $(PYTHON_TESTS)
# Debian's packages are for Debian's Python, which may not be the first in PATH.
PYTHON = /usr/bin/python3
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = env PYTHONPATH='$(abs_builddir)/python/stage:$(abs_srcdir)/tests' \
	$(PYTHON) -B -m pytest -p no:terminal -p no:cacheprovider -p tap_lines
