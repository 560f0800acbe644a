#include "transform/modes.h"

#include "base/checked.h"
#include "base/pi.h"

#include <math.h>
#include <stdlib.h>

static int64_t wrap(int64_t index, int64_t period)
{
    return (index % period + period) % period;
}

double complex st_root_of_unity(int64_t part, int64_t whole)
{
    const int64_t nearest = wrap(part + whole / 2, whole) - whole / 2;
    const double angle = 2 * ST_PI * (double)nearest / (double)whole;
    return cos(angle) - I * sin(angle);
}

/* Between two walls, mode k has at unknown j the value
 *     sin or cos of pi (j + position / 2) (k + frequency / 2) / (span / 2).
 * The three numbers count halves, and `span` is the distance between the walls. */
struct waves {
    int64_t size, position, frequency, span;
    bool sine;
};

static int64_t halves_to_wall(enum st_end end)
{
    return end == ST_END_DIRICHLET_NODE ? 2 : end == ST_END_NEUMANN_NODE ? 0 : 1;
}

static struct waves waves_of(struct st_box_axis axis)
{
    const int64_t low = halves_to_wall(axis.ends[0]);
    return (struct waves){
        .size = axis.size,
        .position = low,
        .frequency = st_is_dirichlet(axis.ends[0]) + st_is_dirichlet(axis.ends[1]),
        .span = 2 * (axis.size - 1) + low + halves_to_wall(axis.ends[1]),
        .sine = st_is_dirichlet(axis.ends[0]),
    };
}

double st_eigenvalue(struct st_box_axis axis, int64_t mode)
{
    const struct waves waves = waves_of(axis);
    const double complex half_step =
        axis.ends[0] == ST_END_PERIODIC
            ? st_root_of_unity(st_min(mode, axis.size - mode), 2 * axis.size)
            : st_root_of_unity(2 * mode + waves.frequency, 4 * waves.span);
    return 4 * axis.weight * cimag(half_step) * cimag(half_step);
}

/* Values halfway between whole positions: reflecting every other one in the low wall leaves them
 * two apart, which halves the period (Makhoul, IEEE Trans. ASSP 28, 1980). */
static bool folds(struct waves waves)
{
    return waves.position == 1 && waves.span % 2 == 0;
}

static struct waves transposed(struct waves waves)
{
    return (struct waves){waves.size, waves.frequency, waves.position, waves.span, waves.sine};
}

static bool is_sine_of_type_1(struct waves waves)
{
    return waves.position == 2 && waves.frequency == 2 && waves.span % 2 == 0;
}

int64_t st_recipe_period(struct st_box_axis axis)
{
    const struct waves waves = waves_of(axis);
    const bool halved = axis.ends[0] == ST_END_PERIODIC || is_sine_of_type_1(waves) ||
                        folds(waves) || folds(transposed(waves));
    return halved ? waves.span / 2 : waves.span;
}

static void add_term(struct st_sparse *matrix, int64_t row, int64_t column, double complex weight)
{
    struct st_sparse_row *to = &matrix->row[row];
    int term = 0;
    while (term < to->terms && to->column[term] != column) {
        term++;
    }
    to->terms += term == to->terms;
    to->column[term] = column;
    to->weight[term] += weight;
}

/* Since the Fourier matrix is symmetric, the transpose of a recipe has the same terms on the other
 * side of it. */
struct writer {
    struct st_recipe *recipe;
    bool transposes;
};

static void connect(struct writer writer, bool is_input, int64_t index, int64_t slot,
                    double complex weight)
{
    struct st_recipe *recipe = writer.recipe;
    slot = wrap(slot, recipe->before.rows);
    if (is_input != writer.transposes) {
        add_term(&recipe->before, slot, index, weight);
    } else {
        add_term(&recipe->after, index, slot, weight);
    }
}

static void feed(struct writer writer, int64_t slot, int64_t input, double complex weight)
{
    connect(writer, true, input, slot, weight);
}

static void draw(struct writer writer, int64_t output, int64_t slot, double complex weight)
{
    connect(writer, false, output, slot, weight);
}

static void write_hartley(struct writer writer, int64_t size)
{
    for (int64_t i = 0; i < size; i++) {
        feed(writer, i, i, 1);
        draw(writer, i, i, (1 + I) / 2);
        draw(writer, i, -i, (1 - I) / 2);
    }
}

/* Reads the values as odd about both walls, and transforms
 *     x[2 m + 1] - x[2 m - 1] + i x[2 m],
 * which is half as long as that extension (Cooley, Lewis and Welch, J. Sound Vib. 12, 1970). The
 * price is a division by sines, which multiplies rounding errors by about the root of the size. */
static void write_sine_of_type_1(struct writer writer, int64_t size)
{
    const int64_t period = size + 1;
    for (int64_t j = 1; j <= size; j++) {
        if (j % 2 == 0) {
            feed(writer, j / 2, j - 1, I);
            feed(writer, -j / 2, j - 1, -I);
        } else {
            feed(writer, (j - 1) / 2, j - 1, 1);
            feed(writer, (j + 1) / 2, j - 1, -1);
            feed(writer, (-j - 1) / 2, j - 1, -1);
            feed(writer, (-j + 1) / 2, j - 1, 1);
        }
        const double sine = -cimag(st_root_of_unity(st_min(j, period - j), 2 * period));
        draw(writer, j - 1, j, 1 / (8 * sine) + 0.25);
        draw(writer, j - 1, -j, 1 / (8 * sine) - 0.25);
    }
}

/* A sine or a cosine is the sum of two exponentials, with opposite frequencies. */
static void write_exponentials(struct writer writer, struct waves waves)
{
    const int64_t period = writer.recipe->before.rows;
    for (int64_t i = 0; i < waves.size; i++) {
        const bool reflected = folds(waves) && i % 2 == 1;
        const int64_t slot = reflected ? -(i + 1) / 2 : folds(waves) ? i / 2 : i;
        const double sign = reflected && waves.sine ? -1 : 1;
        feed(writer, slot, i, sign * st_root_of_unity(slot * waves.frequency, 2 * period));

        const double complex phase =
            (waves.sine ? I : 1) *
            st_root_of_unity(waves.position * (2 * i + waves.frequency), 4 * waves.span);
        draw(writer, i, i, phase / 2);
        draw(writer, i, -i - waves.frequency, conj(phase) / 2);
    }
}

/* The sums of the values times each wave, with no weights. */
static void write_waves(struct st_recipe *recipe, struct waves waves)
{
    if (is_sine_of_type_1(waves)) {
        write_sine_of_type_1((struct writer){recipe, false}, waves.size);
    } else if (folds(transposed(waves))) {
        write_exponentials((struct writer){recipe, true}, transposed(waves));
    } else {
        write_exponentials((struct writer){recipe, false}, waves);
    }
}

/* The sum over the axis of a mode's square. */
static double squared_norm(struct st_box_axis axis, int64_t mode)
{
    const struct waves waves = waves_of(axis);
    const int64_t frequency = 2 * mode + waves.frequency;
    const bool flat = axis.ends[0] == ST_END_PERIODIC || frequency == 0 || frequency == waves.span;
    return (double)waves.span / (flat ? 2 : 4);
}

static double input_weight(struct st_box_axis axis, enum st_direction direction, int64_t index)
{
    if (direction == ST_FROM_MODES) {
        return 1 / squared_norm(axis, index);
    }
    return index == 0               ? st_end_mass(axis.ends[0])
           : index == axis.size - 1 ? st_end_mass(axis.ends[1])
                                    : 1;
}

stencil_status st_recipe_create(struct st_box_axis axis, enum st_direction direction,
                                struct st_recipe *recipe)
{
    const int64_t period = st_recipe_period(axis);
    *recipe = (struct st_recipe){
        .before = {period, st_allocate(period, sizeof(struct st_sparse_row))},
        .after = {axis.size, st_allocate(axis.size, sizeof(struct st_sparse_row))},
    };
    if (!recipe->before.row || !recipe->after.row) {
        return STENCIL_ERROR_MEMORY;
    }
    if (axis.ends[0] == ST_END_PERIODIC) {
        write_hartley((struct writer){recipe, false}, axis.size);
    } else {
        write_waves(recipe, direction == ST_TO_MODES ? waves_of(axis) : transposed(waves_of(axis)));
    }
    for (struct st_sparse_row *row = recipe->before.row; row < recipe->before.row + period; row++) {
        for (int term = 0; term < row->terms; term++) {
            row->weight[term] *= input_weight(axis, direction, row->column[term]);
        }
    }
    return STENCIL_OK;
}

void st_recipe_release(struct st_recipe *recipe)
{
    free(recipe->before.row);
    free(recipe->after.row);
}
