/* The row mapping's transforms. A work-item takes two sheaves as real and imaginary parts through
 * the whole transform while they are in its cache. */

#include "complex.cl"

#if REAL_BYTES == 8
#define LITERAL(digits) digits
#else
#define LITERAL(digits) digits##f
#endif

INLINE void butterfly_2(vcomplex *x)
{
    const vcomplex sum = plus(x[0], x[1]);
    x[1] = minus(x[0], x[1]);
    x[0] = sum;
}

INLINE void butterfly_3(vcomplex *x)
{
    const real sine = LITERAL(0.86602540378443864676);
    const vcomplex sum = plus(x[1], x[2]);
    const vcomplex odd = times_minus_i(minus(x[1], x[2]));
    const vcomplex even = plus_multiple(x[0], -RATIO(1, 2), sum);
    x[0] = plus(x[0], sum);
    x[1] = plus_multiple(even, sine, odd);
    x[2] = plus_multiple(even, -sine, odd);
}

INLINE void butterfly_4(vcomplex *x)
{
    const vcomplex sum_02 = plus(x[0], x[2]), difference_02 = minus(x[0], x[2]);
    const vcomplex sum_13 = plus(x[1], x[3]), difference_13 = times_minus_i(minus(x[1], x[3]));
    x[0] = plus(sum_02, sum_13);
    x[1] = plus(difference_02, difference_13);
    x[2] = minus(sum_02, sum_13);
    x[3] = minus(difference_02, difference_13);
}

INLINE void butterfly_5(vcomplex *x)
{
    /* Of one and two fifths of a turn. */
    const real cos_1 = LITERAL(0.30901699437494742410), sin_1 = LITERAL(0.95105651629515357212);
    const real cos_2 = -LITERAL(0.80901699437494742410), sin_2 = LITERAL(0.58778525229247312917);
    const vcomplex sum_14 = plus(x[1], x[4]), difference_14 = times_minus_i(minus(x[1], x[4]));
    const vcomplex sum_23 = plus(x[2], x[3]), difference_23 = times_minus_i(minus(x[2], x[3]));
    const vcomplex even_1 = plus_multiple(plus_multiple(x[0], cos_1, sum_14), cos_2, sum_23);
    const vcomplex even_2 = plus_multiple(plus_multiple(x[0], cos_2, sum_14), cos_1, sum_23);
    const vcomplex odd_1 = plus_multiple(scaled(sin_1, difference_14), sin_2, difference_23);
    const vcomplex odd_2 = plus_multiple(scaled(sin_2, difference_14), -sin_1, difference_23);
    x[0] = plus(x[0], plus(sum_14, sum_23));
    x[1] = plus(even_1, odd_1);
    x[2] = plus(even_2, odd_2);
    x[3] = minus(even_2, odd_2);
    x[4] = minus(even_1, odd_1);
}

/* One stage of the Cooley-Tukey algorithm in place, on `blocks` blocks of `radix` times `gap`
 * values. Splitting stages take natural order to digit-reversed order. Their transposes, in the
 * opposite sequence, compute the same transform from digit-reversed order to natural order, so a
 * convolution never sorts. */
typedef struct {
    __global vcomplex *values;
    __global const factor *roots; /* of unity, clockwise, as many as there are values */
    long blocks, gap;
    bool splits;
} stage;

INLINE void twiddle(vcomplex *x, int radix, __global const factor *roots, long turn)
{
    FOR_UNROLLED (t, 1, 5) {
        if (t < radix) {
            x[t] = times(roots[t * turn], x[t]);
        }
    }
}

INLINE void butterfly(stage of, int radix, __global vcomplex *first, long turn)
{
    vcomplex x[5];
    FOR_UNROLLED (t, 0, 5) {
        x[t] = t < radix ? first[t * of.gap] : COMPLEX_ZERO;
    }
    if (!of.splits && turn != 0) {
        twiddle(x, radix, of.roots, turn);
    }
    if (radix == 2) {
        butterfly_2(x);
    } else if (radix == 3) {
        butterfly_3(x);
    } else if (radix == 4) {
        butterfly_4(x);
    } else {
        butterfly_5(x);
    }
    if (of.splits && turn != 0) {
        twiddle(x, radix, of.roots, turn);
    }
    FOR_UNROLLED (t, 0, 5) {
        if (t < radix) {
            first[t * of.gap] = x[t];
        }
    }
}

INLINE void run_stage_of(stage of, int radix)
{
    FOR_ROLLED (block, 0, of.blocks) {
        FOR_ROLLED (i, 0, of.gap) {
            butterfly(of, radix, of.values + block * radix * of.gap + i, i * of.blocks);
        }
    }
}

/* Each radix gets a loop of its own. */
static __attribute__((noinline)) void run_stage(stage of, long radix)
{
    if (radix == 4) {
        run_stage_of(of, 4);
    } else if (radix == 2) {
        run_stage_of(of, 2);
    } else if (radix == 3) {
        run_stage_of(of, 3);
    } else {
        run_stage_of(of, 5);
    }
}

INLINE void transform_in_place(__global vcomplex *values, const struct st_stages *stages,
                               __global const factor *roots, __global const factor *filter)
{
    stage next = {values, roots, 1, stages->length, true};
    FOR_ROLLED (s, 0, stages->count) {
        next.gap /= stages->radix[s];
        run_stage(next, stages->radix[s]);
        next.blocks *= stages->radix[s];
    }
    if (!filter) {
        return;
    }
    FOR_ROLLED (i, 0, stages->length) {
        values[i] = times(filter[i], values[i]);
    }
    next.splits = false;
    FOR_ROLLED (undone, 0, stages->count) {
        const long radix = stages->radix[stages->count - 1 - undone];
        next.blocks /= radix;
        run_stage(next, radix);
        next.gap *= radix;
    }
}

static __attribute__((noinline)) void add_up(__global vcomplex *to, sums of,
                                             __global const vcomplex *from)
{
    FOR_ROLLED (row, 0, of.rows) {
        vcomplex sum = COMPLEX_ZERO;
        FOR_ROLLED (t, row * of.terms, (row + 1) * of.terms) {
            sum = plus_product(sum, of.weights[t], from[of.columns[t]]);
        }
        to[row] = sum;
    }
}

INLINE void clear(__global vcomplex *values, long first, long end)
{
    FOR_ROLLED (i, first, end) {
        values[i] = COMPLEX_ZERO;
    }
}

INLINE strand part_of(__global vcomplex *values, long part)
{
    return (strand){(__global real *)values + part * LANES, 2 * LANES, 1};
}

/* Each work-item has room in `scratch` for a line and for its Fourier transform. `filter` is null
 * unless that is a convolution. */
__kernel void transform_lines(__global real *from_data, const struct st_lines from,
                              __global real *to_data, const struct st_lines to,
                              SUMS_ARGUMENT(before), SUMS_ARGUMENT(after),
                              const struct st_stages stages, __global const factor *roots,
                              __global const factor *filter, __global vcomplex *scratch)
{
    __global vcomplex *line = scratch + get_global_id(0) * (from.length + stages.length);
    __global vcomplex *work = line + from.length;
    FOR_EACH_TASK (pair, 0, (sheaf_count(from) + 1) / 2) {
        /* Idle lanes must not keep their values, which would grow with every transform. */
        if (sheaf_at(from, 2 * pair).lanes + sheaf_at(from, 2 * pair + 1).lanes < 2 * LANES) {
            clear(line, 0, from.length);
        }
        FOR_ROLLED (part, 0, 2) {
            const sheaf at = sheaf_at(from, 2 * pair + part);
            copy_strand(part_of(line, part), strand_of(from_data, from, at), at.lanes, from.length);
        }
        add_up(work, SUMS(before), line);
        clear(work, before_rows, stages.length);
        transform_in_place(work, &stages, roots, filter);
        add_up(line, SUMS(after), work);
        FOR_ROLLED (part, 0, 2) {
            const sheaf at = sheaf_at(to, 2 * pair + part);
            copy_strand(strand_of(to_data, to, at), part_of(line, part), at.lanes, to.length);
        }
    }
}
