/* One flow on its grid. A problem (cavity.c, spheres.c, tunnel.c) describes it, and run.c runs it.
 * All calls but simulation_destroy are collective. */
#ifndef FLOW_SIMULATION_H
#define FLOW_SIMULATION_H

#include "drawing.h"
#include "saved_flags.h"
#include "settings.h"
#include "verdict.h"

/* The length, speed and density that a problem is measured by. */
struct scales {
    double length;
    double speed;
    double density;
};

enum collision { SINGLE_RATE, TWO_RATES, CUMULANT };
enum { BODY = 1 }; /* the label of all solids */

struct simulation {
    struct program *program;
    const struct settings *settings;

    /* From the problem, before simulation_create. */
    int64_t size[3];
    bool periodic[3];
    double tau;
    enum collision collision;
    double smagorinsky;
    double qr;
    bool has_means;         /* of the fields over time; known before the size is chosen */
    double usual_tolerance; /* or 0 for that of a steady flow */
    struct scales lattice;
    struct scales real; /* in SI; all 1 if the problem has no dimensions */
    bool in_si;
    double origin[3]; /* the grid's low corner, in cells */
    double view;      /* if not 0, pictures reach this many cells up, down and upstream from 0 */
    char title[TITLE_SIZE];
    const char *speed_flag; /* that sets the lattice speed, or NULL */
    struct verdict verdict;

    stencil_grid *grid; /* its coordinates are in real units */
    stencil_solver *solver;
    stencil_field *distances; /* from the body, until the run starts */
    bool has_solids;
};

/* Takes the size from --size or `otherwise`. NXxNY is one periodic cell thick, and NX stands for
 * NX x NX/`slenderness` x NX/`slenderness`. Refuses a grid that cannot fit. */
stencil_status simulation_choose_size(struct simulation *simulation, struct size otherwise,
                                      int64_t slenderness);

/* Sets `tau` for the lattice scales, or says which --size the Reynolds number would need. Unless
 * the speed `is_given`, a viscous flow gets a lower one, which keeps its walls in place. */
stencil_status simulation_choose_tau(struct simulation *simulation, double reynolds, bool is_given);

/* Creates the grid and the solver. Destroy the simulation whatever the status. */
stencil_status simulation_create(struct simulation *simulation);
void simulation_destroy(struct simulation *simulation);

/* Creates a field of distances, lets `fill` lower this rank's box, and makes that body solid. */
stencil_status simulation_add_body(struct simulation *simulation,
                                   stencil_status (*fill)(const void *user,
                                                          stencil_field *distances),
                                   const void *user);

/* Not collective. Sets this rank's cells of one component from their coordinates in cells. */
stencil_status simulation_fill(const struct simulation *simulation, stencil_field *field,
                               int component,
                               double (*value)(const void *user, const double *cells),
                               const void *user);

/* Not collective. */
void simulation_save_flags(const struct simulation *simulation, struct saved_flags *flags);

/* The real value of one lattice unit. Not collective. */
double simulation_unit(const struct simulation *simulation, stencil_quantity quantity);

stencil_type simulation_storage(const struct simulation *simulation);

/* The relative change at which a flow counts as steady: above the noise of the storage. */
double simulation_tolerance(const struct simulation *simulation);

/* Whether nothing can vary along z. */
static inline bool simulation_is_plane(const struct simulation *simulation)
{
    return simulation->periodic[2] && simulation->size[2] == 1;
}

#endif
