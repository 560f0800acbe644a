/* What the user asked for on the command line. */
#ifndef TSUNAMI_SETTINGS_H
#define TSUNAMI_SETTINGS_H

#include "gauge_list.h"
#include "stepping.h"

enum side { WEST, EAST, SOUTH, NORTH };

/* In the order of the words that --boundary takes. Checkpoints keep the number, so add at the end.
 */
enum edges { EDGES_OPEN, EDGES_SPONGE, EDGES_WALL, EDGES_THESIS };

struct hump {
    double centre[2];
    double height; /* m */
    double radius; /* m; 0 if there is no hump */
};

/* A number that is 0 was not given, and its default depends on the input. */
struct settings {
    const char *bathymetry;
    const char *scenario;
    const char *case_name;
    double region[4];  /* by side; west is in [-180, 180), and east above it */
    double resolution; /* arc minutes */
    double min_depth;
    struct size size;

    const char *fault;
    struct hump hump;

    double duration; /* s */
    int64_t steps;   /* -1 if not given */
    double dt;
    double tau;
    double gravity;
    double manning;
    bool coriolis;
    bool linear;
    int edges;

    struct gauge_list gauges;
    const char *gauge_file;
    double threshold;
    struct cadence snapshots;
    const char *title;
};

flag_parser parse_region; /* double[4] */
flag_parser parse_hours;  /* double, in seconds */
flag_parser parse_hump;   /* struct hump */

/* Refuses flags that are missing, or that do not go together. */
stencil_status settings_check(const struct settings *settings, const struct program *program);

#endif
