# Sets FLINT_CFLAGS and FLINT_LIBS, for FLINT 3, or for FLINT 2.9 with Arb beside it.
AC_DEFUN([MSD_FLINT], [
  AC_ARG_WITH([flint],
    [AS_HELP_STRING([--with-flint=PREFIX], [use the FLINT that is installed under PREFIX])])
  AS_CASE([$with_flint], [''|yes], [], [no], [AC_MSG_ERROR([msd cannot be built without FLINT])], [
    AS_IF([test -f "$with_flint/include/flint/flint.h"], [],
      [AC_MSG_ERROR([there is no FLINT under $with_flint])])
    FLINT_CFLAGS="-isystem $with_flint/include"
    FLINT_LIBS="-L$with_flint/lib -Wl,-rpath,$with_flint/lib"])
  msd_flint_cppflags=$CPPFLAGS
  msd_flint_libs=$LIBS
  CPPFLAGS="$FLINT_CFLAGS $CPPFLAGS"
  LIBS="$FLINT_LIBS $LIBS"

  AC_CHECK_HEADER([flint/flint.h], [], [MSD_MISSING([FLINT], [libflint-dev])])
  AC_COMPUTE_INT([msd_flint_release], [__FLINT_RELEASE], [[#include <flint/flint.h>]],
    [msd_flint_release=0])
  AC_MSG_NOTICE([FLINT's release number is $msd_flint_release])
  AS_IF([test "$msd_flint_release" -lt 20900], [MSD_MISSING([FLINT 2.9 or later], [libflint-dev])])
  AS_IF([test "$msd_flint_release" -lt 30000],
    [MSD_LIBRARY([FLINT], [arb.h], [arb_dot], [flint-arb arb], [libflint-arb-dev])])
  MSD_LIBRARY([FLINT], [flint/fmpz.h], [fmpz_mpoly_gcd], [flint], [libflint-dev])
  MSD_LIBRARY([FLINT], [gmp.h], [__gmp_set_memory_functions], [gmp], [libgmp-dev])

  CPPFLAGS=$msd_flint_cppflags
  LIBS=$msd_flint_libs
  AC_SUBST([FLINT_CFLAGS])
])
