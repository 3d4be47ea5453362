# MSD_MISSING(WHAT, DEBIAN-PACKAGE)
AC_DEFUN([MSD_MISSING],
  [AC_MSG_ERROR([$1 was not found: install $2 (Debian's name), or run ./bootstrap])])

# MSD_MODULE(PREFIX, PKG-CONFIG-MODULE, DEBIAN-PACKAGE)
AC_DEFUN([MSD_MODULE], [PKG_CHECK_MODULES([$1], [$2], [], [MSD_MISSING([$2], [$3])])])

# MSD_LIBRARY(PREFIX, HEADER, FUNCTION, CANDIDATE-LIBRARIES, DEBIAN-PACKAGE)
# Appends to PREFIX_LIBS the first candidate that has the function, and leaves LIBS alone.
AC_DEFUN([MSD_LIBRARY], [
  AC_CHECK_HEADER([$2], [], [MSD_MISSING([$2], [$5])])
  msd_saved_libs=$LIBS
  AC_SEARCH_LIBS([$3], [$4], [], [MSD_MISSING([$3], [$5])])
  AS_IF([test "$ac_cv_search_$3" != "none required"], [$1_LIBS="$$1_LIBS $ac_cv_search_$3"])
  LIBS=$msd_saved_libs
  AC_SUBST([$1_LIBS])
])
