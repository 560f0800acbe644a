/* The grids and the kinds of storage that the tests of fields run through. */
#ifndef TESTS_GRID_SHAPES_H
#define TESTS_GRID_SHAPES_H

#include "support/mirror.h"

typedef void field_check(struct mirror *mirror);

/* Calls `check` on a fresh field of every shape and storage, in both mappings, whole and in slabs.
 * `periodic` is as for make_grid. */
void for_each_field(stencil_context *context, unsigned periodic, field_check *check);

#endif
