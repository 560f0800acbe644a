#include "section.h"

#include <stencil/io_write.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 1600 };

static stencil_status sample(const struct section *section, const stencil_field *field,
                             double *values)
{
    const bool is_flat = stencil_grid_axes(stencil_field_grid(field)) == 2;
    const int64_t size[] = {section->columns, is_flat ? section->rows : 1, section->rows};
    return stencil_field_sample(field, 0, section->low, section->high, size, STENCIL_SAMPLING_MEAN,
                                section->columns * section->rows, values);
}

/* The earth changes faster downwards than sideways. A file whose rows are taken for columns, or
 * whose sizes are swapped, does the opposite. */
static bool looks_crosswise(const struct section *section)
{
    double sideways = 0;
    double downwards = 0;
    for (int64_t row = 1; row < section->rows; row++) {
        for (int64_t column = 1; column < section->columns; column++) {
            const double *node = section->velocity + column + section->columns * row;
            sideways += fabs(*node - node[-1]);
            downwards += fabs(*node - node[-section->columns]);
        }
    }
    return sideways > 2 * downwards;
}

static stencil_status allocate_values(struct section *section)
{
    TRY(allocate_reals(section->columns * section->rows, &section->velocity));
    return allocate_reals(section->columns * section->rows, &section->pressure);
}

stencil_status section_create(const struct simulation *simulation, struct section *section)
{
    const struct earth *earth = simulation->earth;
    const int64_t depth = earth->size[earth->axes - 1];
    section->columns = earth->size[0] < MOST_BLOCKS ? earth->size[0] : MOST_BLOCKS;
    section->rows = depth < MOST_BLOCKS ? depth : MOST_BLOCKS;
    memcpy(section->high, earth->size, sizeof section->high);
    if (earth->axes == 3) {
        const double y = place_at(&simulation->settings->sources, simulation->shots - 1)[1];
        section->low[1] = llround((y - earth->origin[1]) / earth->spacing[1]);
        section->high[1] = section->low[1] + 1;
    }
    TRY(program_agree(simulation->program, allocate_values(section)));
    TRY(sample(section, earth->velocity, section->velocity));
    if (earth->format && strncmp(earth->format, "raw", 3) == 0 && looks_crosswise(section)) {
        program_warn(simulation->program,
                     "%s changes much faster sideways than with depth; check the order of --size, "
                     "and --raw-order",
                     earth->name);
    }
    return STENCIL_OK;
}

void section_destroy(struct section *section)
{
    free(section->velocity);
    free(section->pressure);
}

stencil_status section_take_pressure(const struct simulation *simulation,
                                     const stencil_field *pressure, struct section *section)
{
    section->time = stencil_solver_time(simulation->solver);
    return sample(section, pressure, section->pressure);
}
