/* Stored voxels as numbers. */
#include "volume.h"

#include <string.h>

#define UNPACK(type)                                                                               \
    for (int64_t i = 0; i < count; i++) {                                                          \
        type value;                                                                                \
        memcpy(&value, row + (first + i) * (int64_t)sizeof value, sizeof value);                   \
        values[i] = (double)value;                                                                 \
    }                                                                                              \
    return

static void unpack_row(struct sio_voxel voxel, const unsigned char *row, int64_t first,
                       int64_t count, double *values)
{
    /* clang-format off */
    switch (voxel.bits + (int)voxel.kind * 100) {
    case 8: UNPACK(uint8_t);
    case 16: UNPACK(uint16_t);
    case 32: UNPACK(uint32_t);
    case 64: UNPACK(uint64_t);
    case 8 + SIO_SIGNED * 100: UNPACK(int8_t);
    case 16 + SIO_SIGNED * 100: UNPACK(int16_t);
    case 32 + SIO_SIGNED * 100: UNPACK(int32_t);
    case 64 + SIO_SIGNED * 100: UNPACK(int64_t);
    case 32 + SIO_FLOATING * 100: UNPACK(float);
    case 64 + SIO_FLOATING * 100: UNPACK(double);
    default: break;
    }
    /* clang-format on */
    for (int64_t i = 0, bit = first * voxel.bits; i < count; i++, bit += voxel.bits) {
        values[i] = (row[bit / 8] >> (8 - voxel.bits - bit % 8)) & ((1 << voxel.bits) - 1);
    }
}

void sio_unpack_block(struct sio_voxel voxel, const sio_box *block, const unsigned char *bytes,
                      const sio_box *wanted, double *values)
{
    int64_t low[2];
    int64_t high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = block->low[axis] > wanted->low[axis] ? block->low[axis] : wanted->low[axis];
        high[axis] =
            block->high[axis] < wanted->high[axis] ? block->high[axis] : wanted->high[axis];
    }
    const int64_t row_bytes = sio_row_bytes(voxel, block->high[0] - block->low[0]);
    const int64_t width = wanted->high[0] - wanted->low[0];
    for (int64_t y = low[1]; y < high[1]; y++) {
        unpack_row(voxel, bytes + (y - block->low[1]) * row_bytes, low[0] - block->low[0],
                   high[0] - low[0],
                   values + (y - wanted->low[1]) * width + low[0] - wanted->low[0]);
    }
}
