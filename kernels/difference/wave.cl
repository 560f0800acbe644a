/* The wave equation by leapfrog, with damping centred in time. */

#include "../leapfrog.cl"
#include "operator.cl"

typedef struct {
    enum fd_wave_task task;
    struct fd_weights weights;
    real time_step, drag; /* drag is damping dt / 2 */
    real per_unit_speed;  /* brings the field's speeds near 1, lest the weights underflow */
    field speed, to, now, before;
} medium;

/* In this form a level surface stays level, whatever the damping rounds to. */
INLINE vreal damped_leapfrog(const medium *m, vreal now, vreal before, vreal pull)
{
    const real share = 1 / (1 + m->drag);
    return leapfrog(now, before, share * fma((vreal)(2 * m->drag), before - now, pull));
}

INLINE vreal update(const medium *m, const walls *edge, span at)
{
    const vmask cells = cells_of(at), held = held_by_walls(edge, AXES, at);
    const star s = load_star(edge, m->now, at);
    vreal pull = add_laplacian(edge, m->weights, at, s, 0);
    if (m->speed.data) {
        const vreal speed = load(cells, m->speed, at, 0) * m->per_unit_speed;
        pull *= speed * speed;
    }
    const vreal before = load(cells, m->before, at, 0);
    vreal result = held ? s.centre : damped_leapfrog(m, s.centre, before, pull);
    if (m->task == FD_WAVE_START) {
        const vreal back = m->time_step * (1 + m->drag) * before;
        result = held ? s.centre : s.centre + (pull / 2 - back);
    } else if (m->task == FD_WAVE_VELOCITY) {
        result = held ? 0 : (result - before) / (2 * m->time_step);
    }
    store(cells, m->to, at, 0, result);
    return result;
}

/* `to` may be `before`. */
__kernel void wave(const long task, const real time_step, const real drag,
                   const real per_unit_speed, const long step, volatile __global int *alarm,
                   OPERATOR_ARGUMENTS, const struct st_box box, FIELD_ARGUMENT(to),
                   FIELD_ARGUMENT(now), FIELD_ARGUMENT(before), FIELD_ARGUMENT(speed))
{
    const walls edge = WALLS(edge);
    const medium m = {(enum fd_wave_task)task,
                      weights,
                      time_step,
                      drag,
                      per_unit_speed,
                      contiguous(FIELD(speed)),
                      contiguous(FIELD(to)),
                      contiguous(FIELD(now)),
                      contiguous(FIELD(before))};
    medium stepping = m;
    stepping.task = FD_WAVE_STEP;
    const walls none = far_walls();
    vword peak = 0;
    FOR_EACH_SPAN (at, box) {
        const long end = task == FD_WAVE_STEP ? end_of_open_run(&edge, at) : at.x;
        for (; at.x < end; at.x += LANES) {
            warm_up_ahead(m.now, at, true);
            warm_up_ahead(m.before, at, false);
            peak = higher_peak(peak, update(&stepping, &none, whole_vector(at)));
        }
        if (at.x < at.end) {
            peak = higher_peak(peak, update(&m, &edge, at));
        }
    }
    watch(peak, alarm, step);
}
