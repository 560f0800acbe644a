#include "shapes.h"

static const struct shape {
    int64_t size[3];
    int components;
    int halo;
    int64_t slab_bytes; /* in single precision; 0 for a single allocation */
} shapes[] = {
    {{1}, 1, 0, 0},       {{1}, 2, 3, 0},         {{1009}, 3, 1, 0},      {{64}, 1, 0, 0},
    {{1, 13}, 2, 1, 0},   {{13, 1}, 1, 2, 0},     {{67, 11}, 9, 0, 0},    {{32, 4}, 2, 5, 0},
    {{1, 1, 1}, 3, 1, 0}, {{17, 1, 5}, 1, 0, 0},  {{19, 7, 3}, 2, 2, 0},  {{3, 2, 2}, 64, 1, 0},
    {{1009}, 2, 2, 2048}, {{19, 53}, 3, 0, 4096}, {{19, 53}, 2, 3, 6144}, {{5, 3, 97}, 2, 1, 8192},
};

static void check_shape(stencil_grid *grid, const struct shape *shape, field_check *check)
{
    stencil_context *context = stencil_grid_context(grid);
    for (int n = 0; n < STORAGES; n++) {
        const struct storage storage = nth_storage(n, shape->components, shape->halo);
        const int64_t limit = shape->slab_bytes * (storage.type == STENCIL_F64 ? 2 : 1);
        assert_ok(stencil_context_set_allocation_limit(context, limit));
        struct mirror mirror = mirror_create(grid, storage);
        assert_int_equal(stencil_field_slabs(mirror.field) > 1, limit != 0);
        /* Other fields that the check creates are then cut in other places. */
        assert_ok(stencil_context_set_allocation_limit(context, 5 * limit / 2));
        check(&mirror);
        mirror_destroy(&mirror);
    }
    assert_ok(stencil_context_set_allocation_limit(context, 0));
}

void for_each_field(stencil_context *context, unsigned periodic, field_check *check)
{
    const stencil_mapping mappings[] = {STENCIL_MAPPING_CELL, STENCIL_MAPPING_ROW};
    for (int m = 0; m < COUNT(mappings); m++) {
        assert_ok(stencil_context_set_mapping(context, mappings[m]));
        for (int s = 0; s < COUNT(shapes); s++) {
            stencil_grid *grid = make_grid(context, shapes[s].size, periodic);
            check_shape(grid, &shapes[s], check);
            stencil_grid_destroy(grid);
        }
    }
}
