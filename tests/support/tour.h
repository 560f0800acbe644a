/* A short tour of the library, for tests that make one of its steps fail. */
#ifndef TESTS_SUPPORT_TOUR_H
#define TESTS_SUPPORT_TOUR_H

#include <stencil/grid.h>

/* Collective. Creates, uses and destroys fields and a solver on a 2-D grid, up to the first
 * failure, which it returns. */
stencil_status take_tour(stencil_grid *grid);

#endif
