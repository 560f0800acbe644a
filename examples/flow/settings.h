/* What the user asked for on the command line. */
#ifndef FLOW_SETTINGS_H
#define FLOW_SETTINGS_H

#include "program.h"

/* In the order of the words that the operand and the flags take. */
enum problem { CAVITY, SPHERES, TUNNEL, ROCK };
enum storage { STORAGE_F32, STORAGE_F16 };
enum walls { WALLS_SLIP, WALLS_NO_SLIP, WALLS_OPEN };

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
    bool section;
    int walls;     /* -1 */
    double ground; /* -1; the gap over L */
    struct spin {
        int axis;
        double ratio; /* of the speed at L/2 from the axis to the wind */
    } spin;
    double lattice_speed;
    double wind;      /* m/s */
    double length;    /* m */
    double viscosity; /* m^2/s */
    double density;   /* kg/m^3 */

    const char *image;
    double voxel_size; /* m */
    int axis;          /* -1 */
    struct pore_values {
        bool is_given;
        double least, greatest;
    } pore;
    struct crop {
        bool is_given;
        int64_t low[3], high[3]; /* a `high` of 0 is the end */
    } crop;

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
flag_parser parse_spin;   /* struct spin */
flag_parser parse_pore;   /* struct pore_values */
flag_parser parse_crop;   /* struct crop */

/* Finds the problem. Refuses flags that are missing, or that do not go with it or each other. */
stencil_status settings_check(const struct settings *settings, const struct program *program,
                              enum problem *problem);

#endif
