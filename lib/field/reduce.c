/* The host's half of kernels/field/reduce.cl. */
#include "field/reduce.h"

#include "base/checked.h"
#include "base/error.h"
#include "field/fold.h"

#include <float.h>
#include <math.h>
#include <string.h>

extern const char st_reduce_cl[];

/* What to reduce. `b` is the second factor of a product, and otherwise `a` again. */
struct terms {
    const stencil_field *a, *b;
    struct st_components components;
    enum st_term term;
    const struct st_box *box; /* of this rank's cells; NULL for all */
};

static stencil_status reduce(stencil_status status, const struct st_rule *rule, struct terms terms,
                             enum st_fold fold, struct st_total *total)
{
    if (status == STENCIL_OK) {
        st_push_index(rule->kernel, terms.components.count);
    }
    const struct st_operand operands[] = {st_operand(terms.a, terms.components.first),
                                          st_operand(terms.b, terms.components.first)};
    const stencil_grid *grid = terms.a->grid;
    return st_fold(grid, terms.box ? *terms.box : grid->box, status, rule, fold,
                   ST_COUNT_OF(operands), operands, total);
}

/* The inverse of order_key. */
static double number_of_key(stencil_type type, int64_t key)
{
    if (type == STENCIL_F64) {
        const int64_t bits = key < 0 ? key ^ INT64_MAX : key;
        double wide = 0;
        memcpy(&wide, &bits, sizeof wide);
        return wide;
    }
    const int32_t bits = (int32_t)(key < 0 ? key ^ INT32_MAX : key);
    float narrow = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    return narrow;
}

static stencil_status range_of(struct terms terms, struct st_interval *range)
{
    struct st_rule rule;
    const stencil_status status = st_field_rule(terms.a, st_reduce_cl, "find_range", &rule);
    if (status == STENCIL_OK) {
        st_push_index(rule.kernel, terms.term);
    }
    struct st_total total;
    ST_TRY(reduce(status, &rule, terms, ST_FOLD_GREATEST, &total));
    const stencil_type type = terms.a->shape.type;
    *range =
        (struct st_interval){number_of_key(type, ~total.of[1]), number_of_key(type, total.of[0])};
    if (isnan(range->least) || isnan(range->greatest)) {
        *range = (struct st_interval){NAN, NAN};
    }
    return STENCIL_OK;
}

static bool is_bounded(struct st_interval range)
{
    return isfinite(range.least) && isfinite(range.greatest);
}

/* Of squares, this gives the root of the sum. */
static stencil_status sum_of(struct terms terms, double *sum)
{
    struct st_rule rule;
    const stencil_status status = st_field_rule(terms.a, st_reduce_cl, "add_terms", &rule);
    if (status == STENCIL_OK) {
        st_push_index(rule.kernel, terms.term);
    }
    struct st_total total;
    ST_TRY(reduce(status, &rule, terms, ST_FOLD_LIMBS, &total));
    const bool squares = terms.term == ST_TERM_SQUARE;
    const int level = (int)total.of[ST_LEVEL];
    if (level == ST_NOT_FINITE_LEVEL) {
        struct st_interval range;
        terms.term = squares ? ST_TERM_MAGNITUDE : terms.term;
        ST_TRY(range_of(terms, &range));
        *sum = range.least + range.greatest;
        return STENCIL_OK;
    }
    long double digits = 0;
    for (int i = 0; i <= ST_LIMBS; i++) {
        digits = digits * ST_LIMB_BASE + (long double)total.of[i];
    }
    const double value = ldexp((double)digits, (1 - ST_LIMBS) * ST_LIMB_BITS);
    const int bias = (terms.a->shape.type == STENCIL_F64 ? DBL_MAX_EXP : FLT_MAX_EXP) - 1;
    *sum = squares ? ldexp(sqrt(value), level * ST_LIMB_BITS / 2 - bias)
                   : ldexp(value, level * ST_LIMB_BITS - bias);
    return STENCIL_OK;
}

static stencil_status compute(struct terms terms, stencil_reduction reduction, double *result)
{
    if (reduction == STENCIL_REDUCE_NORM_1 || reduction == STENCIL_REDUCE_NORM_MAX) {
        terms.term = ST_TERM_MAGNITUDE;
    } else if (reduction == STENCIL_REDUCE_NORM_2) {
        terms.term = ST_TERM_SQUARE;
    }
    if (reduction == STENCIL_REDUCE_SUM || reduction == STENCIL_REDUCE_NORM_1 ||
        reduction == STENCIL_REDUCE_NORM_2) {
        return sum_of(terms, result);
    }
    struct st_interval range;
    ST_TRY(range_of(terms, &range));
    *result = reduction == STENCIL_REDUCE_MIN ? range.least : range.greatest;
    return STENCIL_OK;
}

static stencil_status check_request(struct terms *terms, int component, stencil_reduction reduction,
                                    const double *result)
{
    const stencil_field *a = terms->a;
    const stencil_field *b = terms->b;
    ST_NEED(b);
    ST_NEED(result);
    ST_REQUIRE(reduction >= STENCIL_REDUCE_SUM && reduction <= STENCIL_REDUCE_NORM_MAX,
               "reduction %d is not a stencil_reduction", (int)reduction);
    ST_REQUIRE(a->grid == b->grid, "the fields are on different grids");
    ST_REQUIRE(a->shape.type == b->shape.type,
               "the fields differ in type; copy one to the other's");
    ST_REQUIRE(a->shape.components == b->shape.components,
               "the fields have %d and %d components; they need the same number",
               a->shape.components, b->shape.components);
    return st_select_components(a, component, &terms->components);
}

static stencil_status serve(struct terms terms, int component, stencil_reduction reduction,
                            double *result)
{
    const stencil_status status = check_request(&terms, component, reduction, result);
    ST_TRY(st_agree_alike(terms.a->grid->comm, status, "the component or the reduction", 2,
                          (const int64_t[]){component, reduction}));
    return compute(terms, reduction, result);
}

stencil_status stencil_field_reduce(const stencil_field *field, int component,
                                    stencil_reduction reduction, double *result)
{
    ST_ENTER();
    ST_NEED(field);
    return serve((struct terms){.a = field, .b = field}, component, reduction, result);
}

stencil_status stencil_field_dot(const stencil_field *a, const stencil_field *b, int component,
                                 double *result)
{
    ST_ENTER();
    ST_NEED(a);
    return serve((struct terms){.a = a, .b = b, .term = ST_TERM_PRODUCT}, component,
                 STENCIL_REDUCE_SUM, result);
}

static struct terms every_value(const stencil_field *field)
{
    return (struct terms){field, field, st_all_components(field), .term = ST_TERM_VALUE};
}

static struct terms values_in(const struct st_part *part)
{
    return (struct terms){
        part->field, part->field, {part->component, 1}, ST_TERM_VALUE, &part->box};
}

stencil_status st_part_range(struct st_part part, struct st_interval *range)
{
    return range_of(values_in(&part), range);
}

stencil_status st_part_sum(struct st_part part, double *sum)
{
    return sum_of(values_in(&part), sum);
}

stencil_status st_field_range(const stencil_field *field, struct st_interval *range)
{
    return range_of(every_value(field), range);
}

stencil_status st_field_sum(const stencil_field *field, double *sum)
{
    return sum_of(every_value(field), sum);
}

stencil_status st_field_norm(const stencil_field *field, double *norm)
{
    return compute(every_value(field), STENCIL_REDUCE_NORM_2, norm);
}

static void push_grid_size(const struct st_rule *rule, const stencil_grid *grid)
{
    st_push_index(rule->kernel, grid->whole.high[0]);
    st_push_index(rule->kernel, grid->whole.high[1]);
}

static stencil_status find(struct terms terms, double value, int64_t cell[3])
{
    const stencil_field *field = terms.a;
    struct st_rule rule;
    const stencil_status status = st_field_rule(field, st_reduce_cl, "find_value", &rule);
    if (status == STENCIL_OK) {
        st_push_real(&rule, value);
        push_grid_size(&rule, field->grid);
    }
    struct st_total total;
    ST_TRY(reduce(status, &rule, terms, ST_FOLD_GREATEST, &total));
    int64_t position = ~total.of[0];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = position % field->grid->whole.high[axis];
        position /= field->grid->whole.high[axis];
    }
    return STENCIL_OK;
}

stencil_status st_field_find(const stencil_field *field, double value, int64_t cell[3])
{
    return find(every_value(field), value, cell);
}

static stencil_status refuse(struct terms terms, const char *name, double value, const char *rule)
{
    int64_t cell[3];
    ST_TRY(find(terms, value, cell));
    return ST_FAIL(STENCIL_ERROR_ARGUMENT, "the %s is %g at cell %s; %s", name, value,
                   st_cell_text(cell, terms.a->grid->axes).text, rule);
}

stencil_status st_field_refuse_value(const stencil_field *field, const char *name, double value,
                                     const char *rule)
{
    return refuse(every_value(field), name, value, rule);
}

stencil_status st_part_refuse_value(struct st_part part, const char *name, double value,
                                    const char *rule)
{
    return refuse(values_in(&part), name, value, rule);
}

stencil_status st_field_check_finite(const stencil_field *field, const char *name,
                                     struct st_interval *range)
{
    ST_TRY(st_field_range(field, range));
    if (is_bounded(*range)) {
        return STENCIL_OK;
    }
    const double culprit = isfinite(range->least) ? range->greatest : range->least;
    int64_t cell[3];
    ST_TRY(st_field_find(field, culprit, cell));
    return ST_FAIL(STENCIL_ERROR_ARGUMENT, "the %s is %s at cell %s; every value must be finite",
                   name, isnan(culprit) ? "NaN" : "infinite",
                   st_cell_text(cell, field->grid->axes).text);
}

stencil_status st_field_checksum(const stencil_field *field, uint64_t *checksum)
{
    struct st_rule rule;
    const stencil_status status = st_field_rule(field, st_reduce_cl, "add_hashes", &rule);
    if (status == STENCIL_OK) {
        push_grid_size(&rule, field->grid);
    }
    struct st_total total;
    ST_TRY(reduce(status, &rule, every_value(field), ST_FOLD_SUM, &total));
    *checksum = (uint64_t)total.of[0];
    return STENCIL_OK;
}

stencil_status stencil_field_checksum(const stencil_field *field, uint64_t *checksum)
{
    ST_ENTER();
    ST_NEED(field);
    ST_TRY(st_agree(field->grid->comm, ST_PRESENT(checksum)));
    return st_field_checksum(field, checksum);
}
