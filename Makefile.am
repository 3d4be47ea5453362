ACLOCAL_AMFLAGS = -I m4

# Tools and examples see only the installed headers. The error bounds assume that a product and a
# sum are rounded separately. CI sets WERROR, as -Werror in CFLAGS would upset configure.
AM_CPPFLAGS = -D_XOPEN_SOURCE=700 -I$(top_srcdir)/lib/include
AM_CFLAGS = -std=c11 -ffp-contract=off -pthread \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)

EXTRA_DIST = README.md bootstrap
ARFLAGS = cr
CLEANFILES =

include lib/local.mk
include tools/local.mk
include python/local.mk
include examples/local.mk
include docs/local.mk
include tests/local.mk
