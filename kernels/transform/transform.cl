/* The one program of lib/transform. Sizes and boundaries reach it as tables. */

#include "tridiagonal.cl"

#include "complex.cl"

#if LANES == 1
#include "batch.cl"
#else
#include "fourier.cl"
#endif
