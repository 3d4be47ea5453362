# Sets LAPACKE_LIBS, for LAPACKE and the C interface to BLAS.
AC_DEFUN([MSD_LAPACKE], [
  MSD_LIBRARY([LAPACKE], [lapacke.h], [LAPACKE_dgejsv], [lapacke openblas], [liblapacke-dev])
  MSD_LIBRARY([LAPACKE], [cblas.h], [cblas_dgemm], [blas cblas openblas], [libopenblas-dev])
])
