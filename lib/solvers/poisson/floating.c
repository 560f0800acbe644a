/* The regions that nothing anchors, where there are several regions: the host's half of
 * kernels/solvers/poisson/floating.cl. Runs go to the device in batches, so that its memory does
 * not depend on the mask. */
#include "base/checked.h"
#include "field/regions.h"
#include "field/transfer.h"
#include "solvers/poisson/poisson.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

struct totals {
    double values, magnitudes;
};

struct region {
    double volume;
    bool floats;
    bool is_due; /* in the next treatment, with this gain and offset */
    double gain, offset;
    struct totals own; /* over this rank's cells */
};

/* What a rank finds in its regions. Only rank 0 counts those that are shared. */
struct report {
    int64_t floating;
    double least_drain;
    struct poisson_imbalance imbalance;
};

struct floating {
    int64_t version_of_links;
    struct st_regions regions;
    struct region *of;
    struct totals *totals; /* of each region, over all ranks */
    struct report *reports;

    struct st_rule rule;
    int64_t capacity; /* of a batch */
    struct st_region_run *batch;
    double *terms;
    void *reals; /* the terms in the solver's precision */
    struct st_buffer *batch_on_device, *terms_on_device;
};

static void forget_regions(struct floating *floating)
{
    st_regions_release(&floating->regions);
    free(floating->of);
    free(floating->totals);
    floating->of = NULL;
    floating->totals = NULL;
    floating->version_of_links = -1;
}

void st_floating_destroy(struct floating *floating)
{
    if (floating) {
        forget_regions(floating);
        free(floating->reports);
        free(floating->batch);
        free(floating->terms);
        free(floating->reals);
        st_buffer_destroy(floating->batch_on_device);
        st_buffer_destroy(floating->terms_on_device);
        free(floating);
    }
}

static stencil_status create(const struct poisson *poisson, struct floating **floating)
{
    /* A CPU then gives a batch to one thread, and a batch takes under a byte for each cell. */
    enum { MOST_RUNS = 16000, FEWEST_RUNS = 32, CELLS_PER_RUN = 64 };
    const stencil_grid *grid = poisson->solver.grid;
    struct floating *made = *floating = st_allocate(1, sizeof *made);
    if (!made) {
        return STENCIL_ERROR_MEMORY;
    }
    const int64_t runs = st_clamp(st_box_cells(grid->box) / CELLS_PER_RUN, FEWEST_RUNS, MOST_RUNS);
    const int64_t bytes = POISSON_TERMS * st_type_bytes(poisson->solver.precision);
    *made = (struct floating){.version_of_links = -1,
                              .reports = st_allocate(grid->comm->size, sizeof *made->reports),
                              .capacity = runs,
                              .batch = st_allocate(runs, sizeof *made->batch),
                              .terms = st_allocate(runs, POISSON_TERMS * sizeof *made->terms),
                              .reals = st_allocate(runs, bytes)};
    if (!made->reports || !made->batch || !made->terms || !made->reals) {
        return STENCIL_ERROR_MEMORY;
    }
    ST_TRY(st_buffer_create(grid->context, runs * (int64_t)sizeof *made->batch,
                            &made->batch_on_device));
    ST_TRY(st_buffer_create(grid->context, runs * bytes, &made->terms_on_device));
    return st_poisson_get_rule(poisson, "treat_runs", &made->rule);
}

stencil_status st_poisson_find_regions(struct poisson *poisson)
{
    struct st_comm *comm = poisson->solver.grid->comm;
    if (!poisson->floating) {
        const stencil_status status = st_agree(comm, create(poisson, &poisson->floating));
        if (status != STENCIL_OK) {
            st_floating_destroy(poisson->floating);
            poisson->floating = NULL;
            return status;
        }
    }
    struct floating *floating = poisson->floating;
    if (floating->version_of_links == poisson->medium.version_of_links) {
        return STENCIL_OK;
    }
    forget_regions(floating);
    uint8_t *links = NULL;
    stencil_status status = st_agree(comm, st_field_read_bytes(poisson->medium.links, &links));
    if (status == STENCIL_OK) {
        const struct st_messenger messenger = {poisson->work.p, poisson->work.halo_of_p};
        status = st_find_regions(links, messenger, ST_NO_CUT, &floating->regions);
    }
    free(links);
    ST_TRY(status);
    floating->of = st_allocate(floating->regions.count, sizeof *floating->of);
    floating->totals = st_allocate(floating->regions.count, sizeof *floating->totals);
    ST_TRY(st_agree(comm, floating->of && floating->totals ? STENCIL_OK : STENCIL_ERROR_MEMORY));
    floating->version_of_links = poisson->medium.version_of_links;
    return STENCIL_OK;
}

static stencil_status treat_batch(const struct poisson *poisson, stencil_field *field,
                                  int64_t count)
{
    struct floating *floating = poisson->floating;
    const stencil_type precision = poisson->solver.precision;
    const struct st_bytes runs = {0, count * (int64_t)sizeof *floating->batch};
    const struct st_bytes reals = {0, count * POISSON_TERMS * st_type_bytes(precision)};
    st_store_reals(precision, count * POISSON_TERMS, floating->terms, floating->reals);
    ST_TRY(st_buffer_write(floating->batch_on_device, runs, floating->batch));
    ST_TRY(st_buffer_write(floating->terms_on_device, reals, floating->reals));
    st_poisson_push_domain(poisson, &floating->rule, &poisson->walls_at_zero);
    st_push_index(floating->rule.kernel, count);
    st_push_buffer(floating->rule.kernel, floating->batch_on_device);
    st_push_buffer(floating->rule.kernel, floating->terms_on_device);
    const struct st_operand operands[] = {st_operand(poisson->medium.links, 0),
                                          st_operand(field, 0)};
    ST_TRY(st_rule_run_list(&floating->rule, count, field->grid->box, ST_COUNT_OF(operands),
                            operands));
    ST_TRY(st_buffer_read(floating->terms_on_device, reals, floating->reals));
    const double *wide = floating->reals;
    const float *narrow = floating->reals;
    for (int64_t i = 0; i < count; i++) {
        struct totals *own = &floating->of[floating->batch[i].region].own;
        const int64_t values = i * POISSON_TERMS + POISSON_RUN_VALUES;
        const int64_t magnitudes = i * POISSON_TERMS + POISSON_RUN_MAGNITUDES;
        own->values += precision == STENCIL_F64 ? wide[values] : narrow[values];
        own->magnitudes += precision == STENCIL_F64 ? wide[magnitudes] : narrow[magnitudes];
    }
    return STENCIL_OK;
}

static stencil_status treat_runs(const struct poisson *poisson, stencil_field *field)
{
    struct floating *floating = poisson->floating;
    int64_t count = 0;
    for (int64_t i = 0; i < floating->regions.run_count; i++) {
        const struct st_region_run run = floating->regions.runs[i];
        const struct region *region = &floating->of[run.region];
        if (region->is_due) {
            floating->terms[count * POISSON_TERMS + POISSON_GAIN] = region->gain;
            floating->terms[count * POISSON_TERMS + POISSON_OFFSET] = region->offset;
            floating->batch[count++] = run;
        }
        if (count == floating->capacity) {
            ST_TRY(treat_batch(poisson, field, count));
            count = 0;
        }
    }
    return count > 0 ? treat_batch(poisson, field, count) : STENCIL_OK;
}

/* Collective. Treats the regions that are due, and brings their totals up to date. */
static stencil_status treat(const struct poisson *poisson, stencil_field *field)
{
    struct floating *floating = poisson->floating;
    struct st_comm *comm = poisson->solver.grid->comm;
    for (int i = 0; i < floating->regions.count; i++) {
        floating->of[i].own = floating->of[i].is_due ? (struct totals){0} : floating->of[i].own;
    }
    ST_TRY(st_agree(comm, treat_runs(poisson, field)));
    for (int i = 0; i < floating->regions.count; i++) {
        floating->totals[i] = floating->of[i].own;
    }
    return st_comm_combine(comm, ST_SUM_OF_DOUBLES, 2 * floating->regions.shared,
                           (void *)floating->totals);
}

/* Collective. Adds `offset` to all regions, or to those that float. */
static stencil_status add(const struct poisson *poisson, stencil_field *field, bool to_all,
                          double offset)
{
    struct floating *floating = poisson->floating;
    for (int i = 0; i < floating->regions.count; i++) {
        struct region *region = &floating->of[i];
        *region = (struct region){region->volume, region->floats, to_all || region->floats, 1,
                                  .offset = offset};
    }
    return treat(poisson, field);
}

stencil_status st_poisson_lift_floating(const struct poisson *poisson, stencil_field *field,
                                        double offset)
{
    return add(poisson, field, false, offset);
}

static bool counts_here(const struct poisson *poisson, int region)
{
    return region >= poisson->floating->regions.shared || poisson->solver.grid->comm->rank == 0;
}

/* Collective. Every rank combines the same reports in the same order. */
static stencil_status combine_reports(const struct poisson *poisson, struct report *report)
{
    struct st_comm *comm = poisson->solver.grid->comm;
    struct report *reports = poisson->floating->reports;
    reports[comm->rank] = *report;
    ST_TRY(st_comm_all_gather(comm, sizeof *report / sizeof(int64_t), (void *)reports));
    *report = reports[0];
    for (const struct report *other = reports + 1; other < reports + comm->size; other++) {
        const double norm = hypot(report->imbalance.norm, other->imbalance.norm);
        const double gross = hypot(report->imbalance.gross, other->imbalance.gross);
        if (other->imbalance.norm_of_worst > report->imbalance.norm_of_worst) {
            report->imbalance = other->imbalance;
        }
        report->imbalance.norm = norm;
        report->imbalance.gross = gross;
        report->floating += other->floating;
        report->least_drain = fmin(report->least_drain, other->least_drain);
    }
    return STENCIL_OK;
}

stencil_status st_poisson_survey_regions(struct poisson *poisson, struct poisson_survey *survey)
{
    struct floating *floating = poisson->floating;
    if (floating->regions.total <= 1) {
        return STENCIL_OK;
    }
    ST_TRY(add(poisson, poisson->work.p, true, 0));
    for (int i = 0; i < floating->regions.count; i++) {
        floating->of[i].volume = floating->totals[i].values;
    }
    ST_TRY(add(poisson, poisson->work.q, true, 0));
    struct report report = {.least_drain = INFINITY};
    for (int i = 0; i < floating->regions.count; i++) {
        struct region *region = &floating->of[i];
        const double drain = floating->totals[i].magnitudes;
        region->floats = region->volume > 0 && drain == 0;
        report.floating += region->floats && counts_here(poisson, i);
        report.least_drain =
            fmin(report.least_drain, drain > 0 ? drain / region->volume : INFINITY);
    }
    ST_TRY(combine_reports(poisson, &report));
    survey->floating_regions = report.floating;
    survey->has_pockets = report.floating > 0;
    survey->least_drain = report.least_drain;
    return STENCIL_OK;
}

stencil_status st_poisson_find_imbalance(const struct poisson *poisson, stencil_field *field,
                                         struct poisson_imbalance *imbalance)
{
    const struct floating *floating = poisson->floating;
    ST_TRY(add(poisson, field, false, 0));
    struct report report = {0};
    struct poisson_imbalance *found = &report.imbalance;
    int worst = -1;
    for (int i = 0; i < floating->regions.count; i++) {
        const struct region *region = &floating->of[i];
        const double mean = region->floats ? floating->totals[i].values / region->volume : 0;
        const double norm = fabs(mean) * sqrt(region->volume);
        if (region->floats && counts_here(poisson, i)) {
            found->norm += norm * norm;
            found->gross += pow(floating->totals[i].magnitudes, 2) / region->volume;
        }
        if (norm > found->norm_of_worst && region->own.magnitudes > 0) {
            *found = (struct poisson_imbalance){found->norm, found->gross, norm, .mean = mean};
            worst = i;
        }
    }
    found->norm = sqrt(found->norm);
    found->gross = sqrt(found->gross);
    const struct st_region_run *run = floating->regions.runs;
    while (worst >= 0 && run->region != worst) {
        run++;
    }
    int64_t rest = worst >= 0 ? run->first : 0;
    for (int axis = 0; axis < 3; axis++) {
        found->cell[axis] =
            field->grid->box.low[axis] + rest % st_box_extent(field->grid->box, axis);
        rest /= st_box_extent(field->grid->box, axis);
    }
    ST_TRY(combine_reports(poisson, &report));
    *imbalance = report.imbalance;
    return STENCIL_OK;
}

/* The second pass takes what rounding left of a large mean. Where that is all there is, the values
 * have one sign and become 0: no iteration could reduce a remainder. */
stencil_status st_poisson_remove_means(const struct poisson *poisson, stencil_field *field)
{
    struct floating *floating = poisson->floating;
    const double rounding =
        2 * (poisson->solver.precision == STENCIL_F64 ? DBL_EPSILON : FLT_EPSILON);
    ST_TRY(add(poisson, field, false, 0));
    for (int pass = 0; pass < 2; pass++) {
        int64_t any_is_due = false;
        for (int i = 0; i < floating->regions.count; i++) {
            struct region *region = &floating->of[i];
            const struct totals totals = floating->totals[i];
            const bool is_rounding = pass > 0 && fabs(totals.values) > 0.999 * totals.magnitudes;
            region->is_due = region->floats && fabs(totals.values) > rounding * totals.magnitudes;
            region->gain = !is_rounding;
            region->offset = is_rounding || !region->is_due ? 0 : -totals.values / region->volume;
            any_is_due |= region->is_due;
        }
        ST_TRY(st_comm_combine(poisson->solver.grid->comm, ST_GREATEST, 1, &any_is_due));
        if (!any_is_due) {
            break;
        }
        ST_TRY(treat(poisson, field));
    }
    return STENCIL_OK;
}
