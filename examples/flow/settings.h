/* What the user asked for on the command line. */
#ifndef FLOW_SETTINGS_H
#define FLOW_SETTINGS_H

#include "program.h"

/* In the order of the words that the operand and the flags take. */
enum problem { CAVITY, SPHERES, TUNNEL };
enum storage { STORAGE_F32, STORAGE_F16 };
enum walls { WALLS_SLIP, WALLS_NO_SLIP };

/* What was not given is 0, or -1 where 0 has a meaning. Each problem has its own defaults. */
struct settings {
    struct size size;
    double reynolds;
    bool periodic[3];

    double lid;

    double diameter;
    double tau;

    const char *stl;
    double rotation[3]; /* degrees */
    double cells;
    int walls; /* -1 */
    double lattice_speed;
    double wind;      /* m/s */
    double length;    /* m */
    double viscosity; /* m^2/s */
    double density;   /* kg/m^3 */

    int storage; /* -1 */
    bool trt;
    double smagorinsky; /* -1 */
    int64_t steps;      /* -1 */
    double tolerance;
    int64_t snapshot_steps;
};

static inline double given_or(double given, double otherwise)
{
    return given > 0 ? given : otherwise;
}

flag_parser parse_axes;   /* bool[3] */
flag_parser parse_angles; /* double[3] */

/* Finds the problem. Refuses flags that are missing, or that do not go with it or each other. */
stencil_status settings_check(const struct settings *settings, const struct program *program,
                              enum problem *problem);

#endif
