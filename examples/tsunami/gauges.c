#include "gauges.h"

#include <math.h>
#include <stdlib.h>

/* How far to look for water around a gauge on land. */
enum { SEARCH_CELLS = 200 };

/* Always fails, with the nearest wet cell of `around` as the way out. */
static stencil_status suggest_water(const struct domain *domain, const struct gauge *gauge,
                                    const struct piece *around)
{
    double best[2] = {0};
    double best_distance = INFINITY;
    const double *depth = around->depth;
    for (int64_t j = around->low[1]; j < around->high[1]; j++) {
        for (int64_t i = around->low[0]; i < around->high[0]; i++, depth++) {
            const double x = domain_position(domain, 0, (double)i);
            const double y = domain_position(domain, 1, (double)j);
            const double distance = domain_distance(domain, gauge->position, (double[]){x, y});
            if (*depth > 0 && distance < best_distance) {
                best_distance = distance;
                best[0] = x;
                best[1] = y;
            }
        }
    }

    const double *given = gauge->position;
    if (isinf(best_distance)) {
        return REFUSE("gauge '%s' at %.9g,%.9g is on land, with no water within %d cells; move it "
                      "out to sea",
                      gauge->name, given[0], given[1], SEARCH_CELLS);
    }
    if (domain->geographic) {
        best[0] = given[0] + remainder(best[0] - given[0], 360); /* in the user's convention */
    }
    const int digits = domain->geographic ? 7 : 10;
    return REFUSE("gauge '%s' at %.9g,%.9g is on land; the nearest water is %.3g km away, at "
                  "%.*g,%.*g",
                  gauge->name, given[0], given[1], best_distance / 1000, digits, best[0], digits,
                  best[1]);
}

static stencil_status refuse_dry_gauge(const struct simulation *simulation,
                                       const struct gauge *gauge, const int64_t *cell)
{
    const struct program *program = simulation->program;
    const struct domain *domain = simulation->domain;
    struct piece around = {0};
    int64_t count = 1;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t first = domain->margin[axis];
        const int64_t end = domain->size[axis] - first;
        around.low[axis] = cell[axis] - SEARCH_CELLS > first ? cell[axis] - SEARCH_CELLS : first;
        around.high[axis] = cell[axis] + SEARCH_CELLS < end ? cell[axis] + SEARCH_CELLS + 1 : end;
        count *= around.high[axis] - around.low[axis];
    }

    stencil_status status = program_agree(program, allocate_reals(count, &around.depth));
    if (status == STENCIL_OK) {
        status = stencil_field_gather(simulation->depth, 0, around.low, around.high, 0, STENCIL_F64,
                                      count, around.depth);
    }
    if (status == STENCIL_OK && program->rank == 0) {
        status = suggest_water(domain, gauge, &around);
    }
    free(around.depth);
    return program_agree(program, status);
}

static stencil_status place_gauge(const struct simulation *simulation, struct gauge *gauge)
{
    int64_t cell[2];
    if (!domain_find_cell(simulation->domain, gauge->position, cell)) {
        return REFUSE("gauge '%s' at %.9g,%.9g is outside the region (%s); move it inside%s",
                      gauge->name, gauge->position[0], gauge->position[1],
                      domain_region_text(simulation->domain).text,
                      simulation->domain->geographic ? ", longitude first, or widen --region" : "");
    }
    TRY(stencil_field_probe(simulation->depth, 0, cell, &gauge->depth));
    if (gauge->depth <= 0) {
        return refuse_dry_gauge(simulation, gauge, cell);
    }
    const double on_grid[2] = {stencil_grid_coordinate(simulation->grid, 0, cell[0]),
                               stencil_grid_coordinate(simulation->grid, 1, cell[1])};
    return stencil_swe_add_gauge(simulation->solver, on_grid, NULL);
}

stencil_status gauges_place(const struct simulation *simulation, struct gauge_list *gauges)
{
    for (int i = 0; i < gauges->count; i++) {
        struct gauge *gauge = &gauges->items[i];
        TRY(place_gauge(simulation, gauge));
        const stencil_status status = program_agree(
            simulation->program, allocate_reals(simulation->steps + 1, &gauge->samples));
        if (status != STENCIL_OK) {
            return FAIL(status, "gauge '%s' keeps a sample of every step, but %s; take fewer steps",
                        gauge->name, error_text());
        }
    }
    return STENCIL_OK;
}

static void summarise(const struct simulation *simulation, struct gauge *gauge)
{
    gauge->arrival = NAN;
    gauge->max = -INFINITY;
    for (int64_t step = 0; step <= simulation->steps; step++) {
        const double surface = gauge->samples[step];
        const double time = (double)step * simulation->dt;
        if (isnan(gauge->arrival) && fabs(surface) > simulation->threshold) {
            gauge->arrival = time;
        }
        if (surface > gauge->max) {
            gauge->max = surface;
            gauge->max_time = time;
        }
    }
    gauge->final = gauge->samples[simulation->steps];
}

stencil_status gauges_read(const struct simulation *simulation, struct gauge_list *gauges)
{
    for (int i = 0; i < gauges->count; i++) {
        struct gauge *gauge = &gauges->items[i];
        TRY(stencil_solver_read_record(simulation->solver, i, 0, simulation->steps + 1,
                                       gauge->samples));
        summarise(simulation, gauge);
    }
    return STENCIL_OK;
}
