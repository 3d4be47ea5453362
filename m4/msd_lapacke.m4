# Sets LAPACKE_LIBS and BLAS_LIBS, for the C interfaces to LAPACK and BLAS.
AC_DEFUN([MSD_LAPACKE], [
  MSD_LIBRARY([LAPACKE], [lapacke.h], [LAPACKE_dgejsv], [lapacke openblas], [liblapacke-dev])
  dnl OpenBLAS looks up 12,000 of its own symbols at each start. Named directly, it comes early in
  dnl the loader's search; behind libblas, it comes last.
  MSD_LIBRARY([BLAS], [cblas.h], [cblas_dgemm], [openblas blas cblas], [libopenblas-dev])
])
