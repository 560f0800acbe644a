#include "../base/error.h"
#include "../base/pieces.h"

#include <stencil/io_write.h>

#include <inttypes.h>

/* A box cut into blocks. A cell belongs to the block in which its centre lies. */
typedef struct sampler {
    sio_box box;
    int64_t blocks[3];
    stencil_sampling sampling;
    double *values;
} sampler;

static int64_t side(const sampler *self, int axis)
{
    return self->box.high[axis] - self->box.low[axis];
}

/* The block that cell `index` of the grid counts towards, or -1. */
static int64_t block_of(const sampler *self, int axis, int64_t index)
{
    const int64_t cells = side(self, axis);
    const int64_t blocks = self->blocks[axis];
    const int64_t offset = index - self->box.low[axis];
    const int64_t block = (2 * offset + 1) * blocks / (2 * cells);
    const int64_t middle = (2 * block + 1) * cells / (2 * blocks);
    return self->sampling == STENCIL_SAMPLING_MEAN || offset == middle ? block : -1;
}

static int64_t block_start(const sampler *self, int axis, int64_t block)
{
    return (2 * block * side(self, axis) + self->blocks[axis] - 1) / (2 * self->blocks[axis]);
}

static void add_row(const sampler *self, const sio_box *piece, const double *row, double *sums)
{
    for (int64_t x = piece->low[0]; x < piece->high[0]; x++) {
        const int64_t block = block_of(self, 0, x);
        if (block >= 0) {
            sums[block] += row[x - piece->low[0]];
        }
    }
}

static stencil_status add_piece(const sio_box *piece, double *values, void *user)
{
    const sampler *self = user;
    for (int64_t z = piece->low[2]; z < piece->high[2]; z++) {
        for (int64_t y = piece->low[1]; y < piece->high[1]; y++) {
            const int64_t plane = block_of(self, 2, z);
            const int64_t row = block_of(self, 1, y);
            if (plane >= 0 && row >= 0) {
                add_row(self, piece, values,
                        self->values + self->blocks[0] * (row + self->blocks[1] * plane));
            }
            values += piece->high[0] - piece->low[0];
        }
    }
    return STENCIL_OK;
}

static void turn_sums_into_means(const sampler *self, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        int64_t cells = 1;
        int64_t rest = i;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t block = rest % self->blocks[axis];
            cells *= block_start(self, axis, block + 1) - block_start(self, axis, block);
            rest /= self->blocks[axis];
        }
        self->values[i] /= (double)cells;
    }
}

static stencil_status plan_axis(sampler *self, int axis, int64_t low, int64_t high, int64_t blocks)
{
    if (low < 0 || low >= high || high > self->box.high[axis]) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "stencil_field_sample: the box spans [%" PRId64 ", %" PRId64
                        ") on axis %d; it must hold a cell and lie within [0, %" PRId64 ")",
                        low, high, axis, self->box.high[axis]);
    }
    const int64_t cells = high - low;
    const int64_t without_overflow = INT64_MAX / 4 / cells;
    const int64_t most = cells < without_overflow ? cells : without_overflow;
    if (blocks < 1 || blocks > most) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "stencil_field_sample: size is %" PRId64
                        " on axis %d; for this box choose from 1 to %" PRId64,
                        blocks, axis, most);
    }
    self->box.low[axis] = low;
    self->box.high[axis] = high;
    self->blocks[axis] = blocks;
    return STENCIL_OK;
}

static stencil_status plan(sampler *self, int axes, const int64_t *low, const int64_t *high,
                           const int64_t *size, int64_t count)
{
    if (!size || !self->values || !low != !high) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "stencil_field_sample: size and values must not be "
                                                "NULL, and low and high only together");
    }
    SIO_TRY(sio_check_choice("stencil_field_sample", "sampling", (int)self->sampling,
                             STENCIL_SAMPLING_CENTRE, STENCIL_SAMPLING_MEAN));
    for (int axis = 0; axis < 3 && axis < axes; axis++) {
        SIO_TRY(plan_axis(self, axis, low ? low[axis] : 0, high ? high[axis] : self->box.high[axis],
                          size[axis]));
    }
    const int64_t blocks = self->blocks[0] * self->blocks[1] * self->blocks[2];
    if (count != blocks) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "stencil_field_sample: count is %" PRId64 ", but size makes %" PRId64
                        " values",
                        count, blocks);
    }
    return STENCIL_OK;
}

stencil_status stencil_field_sample(const stencil_field *field, int component, const int64_t *low,
                                    const int64_t *high, const int64_t *size,
                                    stencil_sampling sampling, int64_t count, double *values)
{
    SIO_ENTER();
    SIO_NEED(field);
    stencil_grid *grid = stencil_field_grid(field);
    const bool is_root = stencil_grid_rank(grid) == 0;
    sampler self = {sio_whole_grid(grid), {1, 1, 1}, sampling, values};
    stencil_status status =
        sio_check_choice(__func__, "component", component, 0, stencil_field_components(field) - 1);
    if (status == STENCIL_OK && is_root) {
        status = plan(&self, stencil_grid_axes(grid), low, high, size, count);
    }
    SIO_TRY(stencil_grid_agree(grid, status));
    /* Ranks with different boxes would wait for different numbers of pieces. */
    SIO_TRY(stencil_grid_broadcast(grid, 0, sizeof self.box, &self.box));

    for (int64_t i = 0; is_root && i < count; i++) {
        values[i] = 0;
    }
    SIO_TRY(sio_visit_pieces(field, component, NULL, &self.box, add_piece, &self));
    if (is_root && sampling == STENCIL_SAMPLING_MEAN) {
        turn_sums_into_means(&self, count);
    }
    return STENCIL_OK;
}
