#include "forces.h"

#include "tables.h"

#include <math.h>

enum { SAMPLES_AT_ONCE = 1024 };

stencil_status forces_create(struct run *run, struct forces *forces)
{
    const int64_t room = run->steps / forces->interval + 1;
    TRY(program_agree(run->simulation->program, allocate_reals((LOADS + 1) * room, &forces->time)));
    for (int k = 0; k < LOADS; k++) {
        forces->load[k] = forces->time + (k + 1) * room;
    }
    if (forces->is_gauged) {
        return stencil_flow_add_force_gauges(run->simulation->solver, BODY, &forces->first_gauge);
    }
    for (int64_t i = 0; i < 3 * room; i++) {
        forces->load[3][i] = NAN;
    }
    time_loop_keep(&run->loop, "force_times", room, forces->time);
    for (int axis = 0; axis < 3; axis++) {
        static const char *const names[] = {"forces_x", "forces_y", "forces_z"};
        time_loop_keep(&run->loop, names[axis], room, forces->load[axis]);
    }
    return STENCIL_OK;
}

static double unit_of(const struct simulation *simulation, int load)
{
    return simulation_unit(simulation, STENCIL_QUANTITY_FORCE) *
           (load < 3 ? 1 : simulation_unit(simulation, STENCIL_QUANTITY_LENGTH));
}

/* Fills the rows of load `k` from number `count` on. Sample n is of step n. */
static stencil_status read_gauge(const struct simulation *simulation, struct forces *forces, int k)
{
    const int64_t last = stencil_solver_steps(simulation->solver);
    const double unit = unit_of(simulation, k);
    double samples[SAMPLES_AT_ONCE];
    double sum = 0;
    for (int64_t first = forces->count * forces->interval + 1; first <= last;
         first += SAMPLES_AT_ONCE) {
        const int64_t count = last - first < SAMPLES_AT_ONCE ? last - first + 1 : SAMPLES_AT_ONCE;
        TRY(stencil_solver_read_record(simulation->solver, forces->first_gauge + k, first, count,
                                       samples));
        for (int64_t step = first; step < first + count; step++) {
            const int64_t earlier = (step - 1) % forces->interval;
            sum = (earlier > 0 ? sum : 0) + samples[step - first];
            forces->load[k][(step - 1) / forces->interval] = unit * sum / (double)(earlier + 1);
        }
    }
    return STENCIL_OK;
}

stencil_status forces_record(const struct simulation *simulation, struct forces *forces)
{
    const int64_t step = stencil_solver_steps(simulation->solver);
    if (step == 0) {
        return STENCIL_OK;
    }
    const int64_t last = (step - 1) / forces->interval;
    if (forces->is_gauged) {
        for (int k = 0; k < LOADS; k++) {
            TRY(read_gauge(simulation, forces, k));
        }
    } else {
        double force[3];
        TRY(stencil_flow_get_force_on_body(simulation->solver, STENCIL_ALL_BODIES, force));
        for (int axis = 0; axis < 3; axis++) {
            forces->load[axis][last] = force[axis] * unit_of(simulation, axis);
        }
        forces->count = last; /* a resumed run has the earlier ones */
    }
    for (; forces->count <= last; forces->count++) {
        const int64_t end = forces->count < last ? (forces->count + 1) * forces->interval : step;
        forces->time[forces->count] =
            (double)end * simulation_unit(simulation, STENCIL_QUANTITY_TIME);
    }
    return STENCIL_OK;
}

/* By Rodrigues's formula. */
static void turn_row(double *const *load, int64_t row, const double *axis, double angle)
{
    const double old[3] = {load[0][row], load[1][row], load[2][row]};
    const double along = axis[0] * old[0] + axis[1] * old[1] + axis[2] * old[2];
    for (int k = 0; k < 3; k++) {
        const double across =
            axis[(k + 1) % 3] * old[(k + 2) % 3] - axis[(k + 2) % 3] * old[(k + 1) % 3];
        load[k][row] =
            old[k] * cos(angle) + across * sin(angle) + axis[k] * along * (1 - cos(angle));
    }
}

void forces_turn(struct forces *forces, const double angles[3])
{
    const double angle = hypot(angles[0], hypot(angles[1], angles[2]));
    for (int64_t i = 0; i < forces->count && angle > 0; i++) {
        const double axis[3] = {angles[0] / angle, angles[1] / angle, angles[2] / angle};
        turn_row(forces->load, i, axis, angle);
        turn_row(forces->load + 3, i, axis, angle);
    }
}

void forces_censor(const struct simulation *simulation, struct forces *forces)
{
    for (int64_t i = 0; i < forces->count && is_withheld(&simulation->verdict); i++) {
        for (int k = 0; k < LOADS; k++) {
            forces->load[k][i] = NAN;
        }
    }
}

struct force_table {
    const struct simulation *simulation;
    const struct forces *forces;
    const double *units;
};

static void fill_table(stencil_csv *table, const void *data)
{
    static const char *const headings[2][2 + 2 * LOADS] = {
        {"step", "time", "fx", "fy", "fz", "cx", "cy", "cz", "mx", "my", "mz", "cmx", "cmy", "cmz"},
        {"step", "time_s", "fx_n", "fy_n", "fz_n", "cx", "cy", "cz", "mx_n_m", "my_n_m", "mz_n_m",
         "cmx", "cmy", "cmz"},
    };
    const struct force_table *source = data;
    const struct simulation *simulation = source->simulation;
    const struct forces *forces = source->forces;
    const int columns = source->units ? 2 * LOADS : 3;
    add_headings(table, 2 + columns, headings[simulation->in_si]);
    const stencil_type type = simulation->program->precision;
    for (int64_t i = 0; i < forces->count; i++) {
        stencil_csv_add_number(
            table, STENCIL_F64,
            round(forces->time[i] / simulation_unit(simulation, STENCIL_QUANTITY_TIME)));
        stencil_csv_add_number(table, type, forces->time[i]);
        for (int column = 0; column < columns; column++) {
            const int k = column / 6 * 3 + column % 3;
            const bool is_coefficient = source->units && column % 6 >= 3;
            stencil_csv_add_number(table, type,
                                   forces->load[k][i] / (is_coefficient ? source->units[k] : 1));
        }
        stencil_csv_end_row(table);
    }
}

stencil_status forces_write(const struct simulation *simulation, const struct forces *forces,
                            const double *units)
{
    const struct program *program = simulation->program;
    const struct force_table source = {simulation, forces, units};
    return program->out ? write_table(program, FORCES_FILE, fill_table, &source) : STENCIL_OK;
}
