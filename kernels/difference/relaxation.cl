/* Jacobi, and red-black Gauss-Seidel with over-relaxation. */

#include "operator.cl"

typedef struct {
    enum fd_relax_task task;
    struct fd_weights weights;
    real omega, unit; /* of length, in metres */
    field from, right_side, mask;
} problem;

/* By how much the residual falls if a cell rises by 1. */
INLINE vreal diagonal_at(const problem *p, const walls *edge, span at)
{
    vreal sum = 0;
    FOR_UNROLLED (face, 0, 2 * AXES) {
        vreal loss = 1;
        if (touches_wall(edge, face, at)) {
            const real on_wall =
                edge->details->numbers.loss[face] + (edge->places.is_node_centred ? 1 : 0);
            loss = next_to_wall(edge, face, at) ? on_wall : loss;
        }
        sum = fma((vreal)p->weights.along[face / 2], loss, sum);
    }
    return sum > 0 ? sum : 1;
}

/* A node on a stiff Robin wall has a huge diagonal. Left as it is, its equation would make up all
 * of the right side's norm, and the first sweep would seem to end the solve. */
INLINE vreal share_in_norm(const problem *p, const walls *edge, span at)
{
    const walls none = far_walls();
    return edge->places.is_node_centred ? diagonal_at(p, &none, at) / diagonal_at(p, edge, at) : 1;
}

INLINE vreal relaxed(const problem *p, const walls *edge, span at)
{
    const vmask cells = cells_of(at);
    const star s = load_star(edge, p->from, at);
    vmask held = held_by_walls(edge, AXES, at);
    if (p->mask.data) {
        held = held || load(cells, p->mask, at, 0) != 0;
    }
    const vreal given =
        p->right_side.data ? load(cells, p->right_side, at, 0) * p->unit * p->unit : 0;
    const vreal residual = add_laplacian(edge, p->weights, at, s, given);
    if (p->task == FD_RELAX_RESIDUAL) {
        return held ? 0 : residual * share_in_norm(p, edge, at);
    }
    const vreal next = fma(p->omega / diagonal_at(p, edge, at), residual, s.centre);
    return held ? s.centre : p->task == FD_RELAX_CLEAR ? 0 : next;
}

INLINE vmask cells_to_write(const problem *p, span at)
{
    if (p->task > FD_RELAX_BLACK) {
        return cells_of(at);
    }
    const WORD first = (WORD)((at.x + at.y + at.z + p->task) & 1);
    return cells_of(at) && (LANE_NUMBERS & 1) == first;
}

/* A load that overlaps the store just before it stalls, so each store waits for the next loads. */
INLINE span cross_open_run(const problem *p, span at, long end, field to)
{
    const vmask cells = cells_to_write(p, whole_vector(at));
    const walls none = far_walls();
    vreal waiting = 0;
    vmask waiting_cells = 0;
    for (; at.x < end; at.x += LANES) {
        warm_up_ahead(p->from, at, true);
        const vreal value = relaxed(p, &none, whole_vector(at));
        store(waiting_cells, to, shifted(at, -LANES, 0, 0), 0, waiting);
        waiting = value;
        waiting_cells = cells;
    }
    store(waiting_cells, to, shifted(at, -LANES, 0, 0), 0, waiting);
    return at;
}

/* `to` may be `from`, except for all cells at once and for the residual. */
__kernel void relax(const long task, const real omega, const real unit, OPERATOR_ARGUMENTS,
                    const struct st_box box, FIELD_ARGUMENT(to), FIELD_ARGUMENT(from),
                    FIELD_ARGUMENT(right_side), FIELD_ARGUMENT(mask))
{
    const walls edge = WALLS(edge);
    const problem p = {(enum fd_relax_task)task,
                       weights,
                       omega,
                       unit,
                       contiguous(FIELD(from)),
                       contiguous(FIELD(right_side)),
                       contiguous(FIELD(mask))};
    const field to = contiguous(FIELD(to));
    FOR_EACH_SPAN (at, box) {
        const long end = end_of_open_run(&edge, at);
        if (at.x < end) {
            at = cross_open_run(&p, at, end, to);
        }
        const vmask cells = cells_to_write(&p, at);
        if (any_lane(cells)) {
            store(cells, to, at, 0, relaxed(&p, &edge, at));
        }
    }
}
