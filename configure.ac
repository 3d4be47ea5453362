AC_PREREQ([2.69])
AC_INIT([msd], [2.0.0])
AC_CONFIG_SRCDIR([lib/include/msd/msd.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_SEARCH_LIBS([cos], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
# Root isolation and the error bounds of samples and sweeps rest on its extra range and digits.
AC_TYPE_LONG_DOUBLE_WIDER
AS_IF([test "$ac_cv_type_long_double_wider" != yes],
      [AC_MSG_ERROR([msd needs a long double with more range and precision than double, as on
x86 and on 64-bit Arm Linux. Apple Silicon has none; build in a Linux virtual machine there.])])
MSD_FLINT
MSD_LAPACKE
MSD_MODULE([JANSSON], [jansson >= 2.10], [libjansson-dev])
MSD_MODULE([UTF8PROC], [libutf8proc], [libutf8proc-dev])
MSD_MODULE([CMINPACK], [cminpack], [libcminpack-dev])
MSD_MODULE([NLOPT], [nlopt], [libnlopt-dev])
MSD_LIBRARY([CSV], [csv.h], [csv_init], [csv], [libcsv-dev])
MSD_LIBRARY([ARCHIVE], [minizip/unzip.h], [unzOpen2_64], [minizip], [libminizip-dev])
MSD_LIBRARY([ARCHIVE], [zlib.h], [inflate], [z], [zlib1g-dev])
MSD_LIBRARY([ARCHIVE], [expat.h], [XML_ParserCreate], [expat], [libexpat1-dev])
AC_CHECK_HEADER([sndfile.h], [], [MSD_MISSING([sndfile.h], [libsndfile1-dev])])
AC_SEARCH_LIBS([dlopen], [dl])
MSD_LIBRARY([ORDERING], [suitesparse/amd.h], [amd_order], [amd], [libsuitesparse-dev])
MSD_LIBRARY([ORDERING], [metis.h], [METIS_NodeND], [metis], [libmetis-dev])
AC_CHECK_HEADER([stb/stb_sprintf.h], [], [MSD_MISSING([stb_sprintf.h], [libstb-dev])])
MSD_TARGET_CLONES

# Only the tests and the man pages need these.
PKG_CHECK_MODULES([EVENT], [libevent >= 2.1])
AC_ARG_VAR([DYGRAPHS], [the script of dygraphs 2, which msd-view serves])
: "${DYGRAPHS=/usr/share/javascript/dygraphs/dygraph.min.js}"
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_NOTICE([make check needs the package check])])
AC_PATH_PROG([LOWDOWN], [lowdown])
AM_CONDITIONAL([HAVE_LOWDOWN], [test -n "$LOWDOWN"])
AS_IF([test -z "$LOWDOWN"], [AC_MSG_WARN([no man pages will be built: install lowdown])])

AC_CONFIG_FILES([Makefile lib/msd.pc])
AC_OUTPUT
