/* The rock solver's kernels. Their box is one row, of this rank's fluid cells. */

#include "links.cl"

#include "kernels/solvers/lattice/flow/reading.cl"

#define EACH_DIRECTION(item)                                                                       \
    item(1), item(2), item(3), item(4), item(5), item(6), item(7), item(8), item(9), item(10),     \
        item(11), item(12), item(13), item(14), item(15), item(16), item(17), item(18)
#define OPEN(i) open_##i
#define OPEN_ARGUMENT(i) __global real *restrict OPEN(i)

/* Each kernel takes these first. */
#define ROCK_ARGUMENTS                                                                             \
    const struct rock_numbers numbers, __global const struct rock_block *restrict blocks,          \
        __global real *restrict closed, const struct rock_parts parts,                             \
        EACH_DIRECTION(OPEN_ARGUMENT)
#define NOTES __global real *restrict notes, const long cells
#define NOTED ((field){notes, {.stride = {1}, .component = cells}})
#define NETWORK ((network){blocks, closed, parts, {EACH_DIRECTION(OPEN)}})

INLINE model model_of(struct rock_numbers numbers)
{
    return (model){.numbers = {.tau = numbers.tau,
                               .per_tau = numbers.per_tau,
                               .magic = RATIO(3, 16),
                               .force = {numbers.force[0], numbers.force[1], numbers.force[2]}}};
}

/* An infinite density leaves out the inertia, so the flow is Stokes's at any force. */
INLINE fluid creeping_fluid(const model *m, const populations *f)
{
    fluid now = measure_fluid(m, f);
    now.per_density = 0;
    return now;
}

INLINE void collide_creeping(const model *m, rates rate, populations *f)
{
    const fluid now = creeping_fluid(m, f);
    collision c = collision_of(m, rate, &now);
    /* Their product is 0 already, which the compiler may not assume. */
    c.gain.j = c.gain.quadratic = (vector){0};
    FOR_EACH_PAIR (i) {
        collide_pair(&c, i, f);
    }
}

/* The next span's slots follow this one's, and a vector that is loaded from just behind a store has
 * to wait for it. So they are loaded first. */
__kernel void take_step(ROCK_ARGUMENTS, const struct st_box box)
{
    const network net = NETWORK;
    const model m = model_of(numbers);
    const rates rate = own_rates(&m);
    FOR_EACH_SPAN (at, box) {
        for (populations next = take_from(&net, at); at.x < at.end; at.x += LANES) {
            const span ahead = shifted(at, at.x + LANES < at.end ? LANES : 0, 0, 0);
            populations f = next;
            collide_creeping(&m, rate, &f);
            FOR_EACH_POPULATION (i) {
                next.of[OPPOSITE[i]] = LANES > 1 ? load_links(&net, ahead, i) : 0;
                store_links(&net, at, i, f.of[i]);
            }
        }
    }
}

__kernel void cross_seams(__global const struct rock_swap *restrict swaps,
                          __global real *restrict closed, const struct st_box box)
{
    FOR_EACH_SPAN (at, box) {
        FOR_ROLLED (k, at.x, at.x + length_of(at)) {
            const struct rock_swap swap = swaps[k];
            const real one = closed[swap.one], other = closed[swap.other];
            closed[swap.one] = swap.sign * other;
            closed[swap.other] = swap.sign * one;
        }
    }
}

/* Readies the state for the model's tau, after steps with `old_tau`, or starts `from_rest`.
 *
 * With two rates, scaling takes one steady state to the other: the density stays, as do the
 * momentum times the viscosity, the odd part out of equilibrium times its rate, and the even part
 * times both.
 *
 * Momentum that changes sign with every cell and step hardly decays, and gathers rounding errors.
 * Going `back` by half of the last step's change, which is in the notes, removes it. */
__kernel void adjust(ROCK_ARGUMENTS, const long from_rest, const real old_tau, const real back,
                     NOTES, const struct st_box box)
{
    const network net = NETWORK;
    const model m = model_of(numbers);
    const real faster = (old_tau - RATIO(1, 2)) / (numbers.tau - RATIO(1, 2));
    const real even = faster * numbers.tau / old_tau;
    const vreal odd = rates_for(&m, old_tau, 0).odd / own_rates(&m).odd;
    const fluid still = {0};
    const populations rest = arrivals_for(&m, &still);
    FOR_EACH_SPAN (at, box) {
        const populations f = take_from(&net, at);
        fluid now = creeping_fluid(&m, &f);
        const populations before = arrivals_for(&m, &now);
        FOR_EACH_AXIS (axis) {
            const vreal change = load(cells_of(at), NOTED, at, ROCK_VECTOR + axis);
            now.j.of[axis] = faster * (now.j.of[axis] - back * change);
        }
        const populations after = arrivals_for(&m, &now);
        FOR_EACH_POPULATION (i) {
            const int out = OPPOSITE[i];
            const vreal one = f.of[i] - before.of[i], other = f.of[out] - before.of[out];
            const vreal value = after.of[i] + (even * (one + other) + odd * (one - other)) / 2;
            store_links(&net, at, out, from_rest ? rest.of[i] : value);
        }
    }
}

/* In this norm streaming keeps lengths, and collision shortens them. */
INLINE vreal squared_norm(const populations *f)
{
    vreal sum = 0;
    FOR_EACH_POPULATION (i) {
        sum = fma(f->of[i] * (1 / weight(i)), f->of[i], sum);
    }
    return sum;
}

/* What the last step has sent along a link lies at its far end, or for a closed one in `sent`. */
INLINE network far_ends(const network *net, __global real *sent)
{
    network far = {net->blocks, sent, net->parts};
    FOR_EACH_DIRECTION (i) {
        far.open[i - 1] = net->open[OPPOSITE[i] - 1];
    }
    return far;
}

__kernel void take_notes(ROCK_ARGUMENTS, __global real *sent, const long is_review, NOTES,
                         const struct st_box box)
{
    const network net = NETWORK, far = far_ends(&net, sent);
    const model m = model_of(numbers);
    FOR_EACH_SPAN (at, box) {
        populations f, change;
        FOR_EACH_POPULATION (i) {
            f.of[OPPOSITE[i]] = load_links(&net, at, i);
            change.of[i] = load_links(&far, at, i);
        }
        const fluid now = creeping_fluid(&m, &f);
        store(cells_of(at), NOTED, at, ROCK_MOMENTUM, dot_of(now.j, body_force(&m)));
        store(cells_of(at), NOTED, at, ROCK_SQUARE,
              is_review ? squared_norm(&f) : dot_of(now.j, now.j));
        collide_creeping(&m, own_rates(&m), &f);
        FOR_EACH_POPULATION (i) {
            change.of[i] = f.of[i] - change.of[i];
        }
        const vector gained = first_moment(&change);
        FOR_EACH_AXIS (axis) {
            store(cells_of(at), NOTED, at, ROCK_VECTOR + axis,
                  is_review ? gained.of[axis] : now.j.of[axis]);
        }
        store(cells_of(at), NOTED, at, ROCK_SCALAR, is_review ? squared_norm(&change) : now.excess);
    }
}
