/* The one program of lib/transform. Sizes and boundaries reach it as tables. */

#include "tridiagonal.cl"

#include "butterflies.cl"

#if LANES == 1
#include "batch.cl"
#else
#include "fourier.cl"
#endif
