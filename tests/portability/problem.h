/* What the small runs share. Any failure ends the program. */
#ifndef TESTS_PORTABILITY_PROBLEM_H
#define TESTS_PORTABILITY_PROBLEM_H

#include <stencil/stencil.h>

#define MUST(call) must((call), #call)
void must(stencil_status status, const char *call);

enum { PERIODIC_X = 1, PERIODIC_Y = 2, PERIODIC_Z = 4, MOST_FIELDS = 8 };

struct variant {
    stencil_type type;
    int size[3]; /* 0 for an axis that the grid lacks */
    int periodic;
    stencil_centring centring;
    /* AoS also packs the rows, so that no padding hides an access beyond a field. */
    bool is_interleaved;
    int allocation_limit; /* to cut fields into slabs; or 0 */
    int order;            /* of the acoustic solver */
    stencil_poisson_method method;
    bool varies; /* the medium */
};

/* A grid with a spacing of 1, and what is to be destroyed with it. */
struct problem {
    struct variant is;
    stencil_grid *grid;
    int axes;
    stencil_layout layout;
    stencil_row_layout rows;
    stencil_solver *solver;
    stencil_field *fields[MOST_FIELDS];
    int field_count;
};

struct problem open_problem(stencil_context *context, struct variant variant);
void close_problem(struct problem *problem);

/* A field of zeros, and one of uneven values between `low` and twice that. */
stencil_field *new_field(struct problem *problem, stencil_type type, int components);
stencil_field *uneven_field(struct problem *problem, int components, double low);

/* Sets the cell that is number `index` along every axis. */
void set_cell(stencil_field *field, int64_t index, double value);

bool is_wall(const struct problem *problem, int face);
int64_t cells_on_face(const struct problem *problem, int face);

/* Enough values for any face or field. */
const double *small_values(void);

void read_result(const struct problem *problem, const char *name);

#endif
