/* Solves eigenvalue u[j] - (u[j - 1] - 2 u[j] + u[j + 1]) = f[j] along lines.
 *
 * A line is taken as a chain of resistors: each unknown has a coupling of 1 to its neighbours, a
 * leak to the ground and a source. Eliminating an unknown from such a network never subtracts. The
 * usual form, with a diagonal of 2 + eigenvalue, would lose the smoothest modes in fp32.
 *
 * A periodic line, or one that crosses ranks, is a ring of pieces. Each piece is first reduced to a
 * link between its last unknown and the last of the piece before. */

#include "lines.cl"

/* For each of the three ways of counting lines in turn, a term of the eigenvalue. */
INLINE vreal eigenvalues_of(__global const real *terms, struct st_lines lines, sheaf at)
{
    return load_where(first_lanes(at.lanes), terms + at.a, 1, (vreal)1) +
           terms[lines.count[0] + at.b] + terms[lines.count[0] + lines.count[1] + at.c];
}

INLINE real mass_at(struct st_line_ends ends, long j, long length)
{
    return (j == 0 ? ends.mass[0] : 1) * (j == length - 1 ? ends.mass[1] : 1);
}

INLINE vreal last_leak(struct st_line_ends ends, vreal eigenvalue)
{
    return ends.leak[1] + (eigenvalue == 0 ? (vreal)ends.anchor : (vreal)0);
}

/* Array `which` of the two that this work-item has in `scratch`. */
INLINE strand own_scratch(__global real *scratch, struct st_lines lines, long workers, int which)
{
    const long item = (long)get_global_id(0);
#if LANES == 1
    return (strand){scratch + which * lines.length * workers + item, workers, 1};
#else
    const long width = min(lines.count[0], (long)LANES);
    return (strand){scratch + (2 * item + which) * lines.length * width, width, 1};
#endif
}

INLINE bool is_side_by_side(strand of, sheaf at)
{
    return LANES == 1 || of.across == 1 || at.lanes == 1;
}

/* `from`, or a copy of it in `spare` that has its lanes side by side. */
INLINE strand side_by_side(strand from, sheaf at, long length, strand spare)
{
#if LANES > 1
    if (!is_side_by_side(from, at)) {
        copy_strand(spare, from, at.lanes, length);
        return spare;
    }
#endif
    return from;
}

/* Two unknowns with everything between them eliminated. */
typedef struct {
    vreal coupling, low_leak, low_source, high_leak, high_source;
} link;

/* Eliminates the unknown that the two links share. */
INLINE link join(link low, link high)
{
    const vreal leak = low.high_leak + high.low_leak;
    const vreal source = low.high_source + high.low_source;
    const vreal inverse = 1 / (low.coupling + high.coupling + leak);
    const vreal down = low.coupling * inverse, up = high.coupling * inverse;
    return (link){down * high.coupling, fma(down, leak, low.low_leak),
                  fma(down, source, low.low_source), fma(up, leak, high.high_leak),
                  fma(up, source, high.high_source)};
}

/* A piece's links lie member after member, each with a number for every line. */
INLINE strand links_of(__global real *piece, struct st_lines lines, sheaf at)
{
    return (strand){piece + at.a + lines.count[0] * (at.b + lines.count[1] * at.c),
                    lines.count[0] * lines.count[1] * lines.count[2], 1};
}

typedef struct {
    __global real *links;
    long pieces, piece_size;
} ring;

INLINE link load_link(ring of, long piece, struct st_lines lines, sheaf at)
{
    const vmask mask = first_lanes(at.lanes);
    const strand from = links_of(of.links + piece % of.pieces * of.piece_size, lines, at);
    return (link){get(mask, from, 0), get(mask, from, 1), get(mask, from, 2),
                  mask ? get(mask, from, 3) : (vreal)1, get(mask, from, 4)};
}

/* The solution at the last unknown of `piece`. Both ranks that need it get the same bits. */
INLINE vreal solve_ring(ring of, long piece, struct st_lines lines, sheaf at)
{
    link around = load_link(of, piece + 1, lines, at);
    FOR_ROLLED (next, piece + 2, piece + 1 + of.pieces) {
        around = join(around, load_link(of, next, lines, at));
    }
    return (around.low_source + around.high_source) / (around.low_leak + around.high_leak);
}

#define LINE_ARGUMENTS                                                                             \
    __global real *from_data, const struct st_lines lines, const struct st_line_ends ends,         \
        __global const real *eigenvalue_terms, __global real *scratch, const long workers,         \
        __global real *links, const long pieces, const long piece_size, const long piece

__kernel void reduce_lines(LINE_ARGUMENTS)
{
    FOR_EACH_TASK (index, sheaf_count(lines), workers) {
        const sheaf at = sheaf_at(lines, index);
        const vmask mask = first_lanes(at.lanes);
        const vreal eigenvalue = eigenvalues_of(eigenvalue_terms, lines, at);
        const strand from = side_by_side(strand_of(from_data, lines, at), at, lines.length,
                                         own_scratch(scratch, lines, workers, 0));
        const real first_mass = mass_at(ends, 0, lines.length);
        link so_far = {ends.joint, 0, 0, first_mass * eigenvalue + ends.leak[0],
                       first_mass * ends.scale * get(mask, from, 0)};
        FOR_ROLLED (j, 1, lines.length) {
            const real mass = mass_at(ends, j, lines.length);
            warm_up(from.first + j * from.step + 2 * LANES);
            so_far = join(
                so_far, (link){1, 0, 0, mass * eigenvalue, mass * ends.scale * get(mask, from, j)});
        }
        const strand to = links_of(links + piece * piece_size, lines, at);
        put(mask, to, 0, so_far.coupling);
        put(mask, to, 1, so_far.low_leak);
        put(mask, to, 2, so_far.low_source);
        put(mask, to, 3, so_far.high_leak + last_leak(ends, eigenvalue));
        put(mask, to, 4, so_far.high_source);
    }
}

/* `links` is null unless the lines are pieces of rings. */
__kernel void solve_lines(LINE_ARGUMENTS, __global real *to_data, const struct st_lines to_lines)
{
    const ring whole = {links, pieces, piece_size};
    const strand sources = own_scratch(scratch, lines, workers, 0);
    const strand inverses = own_scratch(scratch, lines, workers, 1);
    FOR_EACH_TASK (index, sheaf_count(lines), workers) {
        const sheaf at = sheaf_at(lines, index);
        const vmask mask = first_lanes(at.lanes);
        const vreal eigenvalue = eigenvalues_of(eigenvalue_terms, lines, at);
        const strand from =
            side_by_side(strand_of(from_data, lines, at), at, lines.length, sources);
        const strand target = strand_of(to_data, to_lines, at);
        const strand to = is_side_by_side(target, at) ? target : sources;

        /* What the unknowns eliminated so far pass on to the next. */
        vreal passed_leak = ends.leak[0] + ends.joint;
        vreal passed_source =
            links ? ends.joint * solve_ring(whole, piece + pieces - 1, lines, at) : 0;
        vreal leak = 0, source = 0;
        FOR_ROLLED (j, 0, lines.length) {
            const real mass = mass_at(ends, j, lines.length);
            warm_up(from.first + j * from.step + 2 * LANES);
            leak = mass * eigenvalue + passed_leak;
            source = mass * ends.scale * get(mask, from, j) + passed_source;
            const vreal inverse = 1 / (1 + leak);
            passed_leak = leak * inverse;
            passed_source = source * inverse;
            put(mask, sources, j, passed_source);
            put(mask, inverses, j, inverse);
        }

        vreal u = links ? solve_ring(whole, piece, lines, at)
                        : source / (leak + last_leak(ends, eigenvalue));
        put(mask, to, lines.length - 1, u);
        FOR_ROLLED (back, 2, lines.length + 1) {
            const long j = lines.length - back;
            u = fma(get(mask, inverses, j), u, get(mask, sources, j));
            put(mask, to, j, u);
        }
#if LANES > 1
        if (!is_side_by_side(target, at)) {
            copy_strand(target, sources, at.lanes, lines.length);
        }
#endif
    }
}

/* `from` and `to` have one line for each box, that of the constant mode. */
__kernel void remove_means(__global const real *from_data, const struct st_lines from,
                           __global real *to_data, const struct st_lines to,
                           const struct st_line_ends ends)
{
    for (long box = (long)get_global_id(0); box < from.count[0]; box += (long)get_global_size(0)) {
        __global const real *source = from_data + from.origin + box * from.stride[0];
        real sum = 0, excess = 0; /* Kahan's */
        FOR_ROLLED (j, 0, from.length) {
            const real term = mass_at(ends, j, from.length) * source[j * from.step] - excess;
            excess = (sum + term - sum) - term;
            sum += term;
        }
        const real mean = sum / ((real)(from.length - 2) + ends.mass[0] + ends.mass[1]);
        FOR_ROLLED (j, 0, from.length) {
            to_data[to.origin + box * to.stride[0] + j * to.step] = source[j * from.step] - mean;
        }
    }
}
