/* The kernels that read and change the state between steps. This is the end of flow.cl. */

/* Of the density, or of the velocity along `axis`. */
INLINE vreal value_of(const fluid *now, int what, int axis)
{
    /* A choice between the loads themselves would put the vector in scratch memory. */
    const vreal x = now->j.of[0], y = now->j.of[1], z = now->j.of[2];
    const vreal j = axis == 0 ? x : axis == 1 ? y : z;
    return what == FLOW_DENSITY ? 1 + now->excess / REST_DENSITY : j * now->per_density;
}

/* This and the next run on a box just before take_step does. A solid is at rest, and has no
 * density.
 */
__kernel void sample_gauges(const long local_step, SAMPLING_ARGUMENTS, MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_POINT (i, count) {
        const struct st_point point = points[i];
        const span at = span_of_point(point, box);
        if (at.x < at.end && point.quantity < FLOW_FORCE) {
            const vmask cells = fluid_cells(m.flags, at);
            vreal value = point.quantity == FLOW_DENSITY ? (real)NAN : 0;
            if (any_lane(cells)) {
                const populations f = arrivals_at(&m, at, cells, local_step);
                const fluid now = measure_fluid(&m, &f);
                value = value_of(&now, point.quantity, point.component);
            }
            store_sample(table + row_start, point, value);
        }
    }
}

/* Takes in a sample with the weight `share`. Welford's rule keeps a small variance beside a large
 * mean, which a sum of squares would lose. */
__kernel void add_to_averages(const long local_step, const real share, MODEL_ARGUMENTS,
                              FIELD_ARGUMENT(averages))
{
    const model m = MODEL;
    const field averages = contiguous(FIELD(averages));
    FOR_EACH_SPAN (at, box) {
        const vmask cells = fluid_cells(m.flags, at);
        const vmask kept = share < 1 ? cells_of(at) : (vmask)0;
        vreal change[4] = {0};
        if (any_lane(cells)) {
            const populations f = arrivals_at(&m, at, cells, local_step);
            const fluid now = measure_fluid(&m, &f);
            FOR_EACH_AXIS (axis) {
                change[axis] = cells ? now.j.of[axis] * now.per_density : 0;
            }
            change[FLOW_MEAN_DENSITY] = cells ? now.excess / REST_DENSITY : 0;
        }
        FOR_UNROLLED (k, 0, FLOW_COVARIANCE) {
            const vreal mean = load(kept, averages, at, k);
            change[k] -= mean;
            store(cells_of(at), averages, at, k, fma((vreal)share, change[k], mean));
        }
        const int first[] = {0, 1, 2, 0, 0, 1, 3}, second[] = {0, 1, 2, 1, 2, 2, 3};
        FOR_UNROLLED (k, 0, FLOW_AVERAGES - FLOW_COVARIANCE) {
            const vreal product = change[first[k]] * change[second[k]];
            const vreal before = load(kept, averages, at, FLOW_COVARIANCE + k);
            store(cells_of(at), averages, at, FLOW_COVARIANCE + k,
                  (1 - share) * fma((vreal)share, product, before));
        }
    }
}

/* Copies some of the averages. */
__kernel void report_averages(const long first, const long count, const struct st_box box,
                              FIELD_ARGUMENT(result), FIELD_ARGUMENT(averages))
{
    FOR_EACH_SPAN (at, box) {
        for (int k = 0; k < count; k++) {
            const vreal value = load(cells_of(at), contiguous(FIELD(averages)), at, (int)first + k);
            store(cells_of(at), FIELD(result), at, k,
                  first == FLOW_MEAN_DENSITY ? 1 + value : value);
        }
    }
}

/* The kernels after this one expect the settled state. */
__kernel void settle(MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const links by = links_at(m.flags, at, fluid_cells(m.flags, at));
        settle_links(m.slots, at, &by);
        settle_glances(&m, at, by.fluid);
    }
}

/* A step checks the state that it starts from. This does so for the latest state. */
__kernel void observe(const long in_window, volatile __global int *alarm, MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const populations f = load_settled(fluid_cells(m.flags, at), m.slots, at);
        const fluid now = measure_fluid(&m, &f);
        raise_alarm_unless(is_physical(&m, &now), alarm, in_window);
    }
}

__kernel void measure(const long what, MODEL_ARGUMENTS, FIELD_ARGUMENT(result))
{
    const model m = MODEL;
    const field result = FIELD(result);
    FOR_EACH_SPAN (at, box) {
        const vmask cells = fluid_cells(m.flags, at);
        const populations f = load_settled(cells, m.slots, at);
        const fluid now = measure_fluid(&m, &f);
        for (int axis = 0; axis < (what == FLOW_DENSITY || what == FLOW_IS_FLUID ? 1 : 3); axis++) {
            vreal value =
                cells ? value_of(&now, (int)what, axis) : (vreal)(what == FLOW_DENSITY ? 1 : 0);
            if (what == FLOW_SPEED) {
                value = cells ? sqrt(dot_of(now.j, now.j)) * now.per_density : 0;
            } else if (what == FLOW_IS_FLUID) {
                value = cells ? (vreal)1 : 0;
            } else if (what == FLOW_VELOCITY_CHANGE) {
                value -= load(cells, result, at, axis);
            }
            store(cells_of(at), result, at, axis, value);
        }
    }
}

__kernel void find_speeds(MODEL_ARGUMENTS, FIELD_ARGUMENT(speeds), FIELD_ARGUMENT(velocity))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vector u = load_vector(fluid_cells(m.flags, at), FIELD(velocity), at);
        store(cells_of(at), contiguous(FIELD(speeds)), at, 0, sqrt(dot_of(u, u)));
    }
}

__kernel void empty_solids(MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask solid = cells_of(at) && !fluid_cells(m.flags, at);
        for (int i = 0; i < POPULATIONS && any_lane(solid); i++) {
            store_slots(solid, own_slot(m.slots, at, i), SLOT_STRIDE, 0);
        }
    }
}

/* Changes no other moment. */
INLINE void add_momentum(const model *m, span at, vmask cells, vector j)
{
#pragma unroll 1
    for (int i = 1; i < POPULATIONS; i++) {
        __global slot *own = own_slot(m->slots, at, i);
        const vreal before = load_slots(cells, own, SLOT_STRIDE, 0);
        store_slots(cells, own, SLOT_STRIDE, fma((vreal)(3 * weight(i)), along(i, j), before));
    }
}

/* Gives each fluid cell, or else each solid one, the momentum `j`. */
__kernel void nudge(const long solids, const struct flow_vector j, MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask fluid = fluid_cells(m.flags, at);
        const vmask cells = solids ? cells_of(at) && !fluid : fluid;
        if (any_lane(cells)) {
            add_momentum(&m, at, cells, uniform(j.of, REST_DENSITY));
        }
    }
}

/* Takes back half of the latest step's change of velocity. */
__kernel void calm(MODEL_ARGUMENTS, FIELD_ARGUMENT(change))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask cells = fluid_cells(m.flags, at);
        const populations f = load_settled(cells, m.slots, at);
        const vreal density = REST_DENSITY + zeroth_moment(&f);
        add_momentum(&m, at, cells, scaled(load_vector(cells, FIELD(change), at), -density / 2));
    }
}

/* Copies the slots to or from `wide`, which holds them as fp32 storage does. */
__kernel void convert_slots(const long widens, MODEL_ARGUMENTS, FIELD_ARGUMENT(wide))
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
#pragma unroll 1
        for (int i = 0; i < POPULATIONS; i++) {
            __global slot *own = own_slot(m.slots, at, i);
            if (widens) {
                store(cells, FIELD(wide), at, i,
                      load_slots(cells, own, SLOT_STRIDE, 0) / REST_DENSITY);
            } else {
                store_slots(cells, own, SLOT_STRIDE,
                            load(cells, FIELD(wide), at, i) * REST_DENSITY);
            }
        }
    }
}

/* Labels the solid cells, and keeps the distances at both ends of each link that a wall cuts. */
__kernel void find_walls(const struct st_box box, FIELD_ARGUMENT(labels), FIELD_ARGUMENT(kept),
                         FIELD_ARGUMENT(given))
{
    const field labels = contiguous(FIELD(labels)), given = contiguous(FIELD(given));
    FOR_EACH_SPAN (at, box) {
        const vmask cells = cells_of(at);
        const vreal own = load(cells, given, at, 0);
        vmask is_cut = 0;
        for (int i = 1; i < POPULATIONS; i++) {
            is_cut = is_cut || (load(cells, given, upstream_of(at, i), 0) < 0) != (own < 0);
        }
        const vreal nonzero = own < 0 ? lesser(own, -REAL_MIN) : greater(own, REAL_MIN);
        store(cells, contiguous(FIELD(kept)), at, 0, is_cut ? nonzero : 0);
        __global uchar *label = (__global uchar *)labels.data + element(labels.view, at, 0);
        const vword named = convert_vword(st_gather_uchar(cells, label, 1, 0));
        st_scatter_uchar(cells, label, 1, WIDE(convert_uchar)(own < 0 ? max(named, (vword)1) : 0));
    }
}

/* Turns labels, whose halo is filled, into flags. */
__kernel void flag_cells(const struct st_box box, FIELD_ARGUMENT(flags), FIELD_ARGUMENT(labels))
{
    const field labels = contiguous(FIELD(labels));
    FOR_EACH_SPAN (at, box) {
        const vword label = flags_at(labels, at);
        vword around = 0;
        for (int i = 1; i < POPULATIONS; i++) {
            around |= flags_at(labels, upstream_of(at, i));
        }
        const vword flag = label == 0 && around != 0 ? FLOW_NEXT_TO_SOLID : label;
        st_scatter_uchar(cells_of(at), (__global uchar *)flags_data + element(flags_view, at, 0), 1,
                         WIDE(convert_uchar)(flag));
    }
}

/* Narrows `margins` until they leave out the cells that have a link to a body. They count inwards
 * from the low and then the high sides of this rank's box. */
__kernel void find_margins(volatile __global int *margins, MODEL_ARGUMENTS)
{
    const model m = MODEL;
    FOR_EACH_SPAN (at, box) {
        const site s = site_of(&m, at, fluid_cells(m.flags, at));
        if (next_body(&m, &s, 0) != NO_BODY) {
            FOR_EACH_AXIS (axis) {
                const long low = index_along(at, axis), high = low + (axis ? 1 : length_of(at));
                atomic_min(margins + axis, convert_int_sat(low - details->own.low[axis]));
                atomic_min(margins + 3 + axis, convert_int_sat(details->own.high[axis] - high));
            }
        }
    }
}

__kernel void label_cells(const struct st_box box, FIELD_ARGUMENT(labels), FIELD_ARGUMENT(flags))
{
    FOR_EACH_SPAN (at, box) {
        const vword flag = flags_at(contiguous(FIELD(flags)), at);
        st_scatter_uchar(cells_of(at), (__global uchar *)labels_data + element(labels_view, at, 0),
                         1, WIDE(convert_uchar)(is_fluid(flag) ? 0 : flag));
    }
}
