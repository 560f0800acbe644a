/* One run of a scenario: a short program that uses the library as a careful caller would.
 *
 * A call that fails is made once more. If it fails again the run is spoiled, and goes on all the
 * same with whatever handles it has. A run that is not spoiled must get the usual results. */
#ifndef TESTS_FAULTS_RUN_H
#define TESTS_FAULTS_RUN_H

#include <stencil/stencil.h>

#include <stddef.h>

/* The ranks that run a scenario together. */
struct team {
    int rank, size;
    stencil_status (*distribute)(stencil_grid *grid);
    /* Collective. */
    int64_t (*greatest)(int64_t value);
};

extern const struct team one_process;

struct variant {
    stencil_mapping mapping;
    stencil_transport transport;
    bool profiles;
    int64_t allocation_limit;
};

enum handle_kind { CONTEXT, GRID, FIELD, SOLVER, KERNEL };

struct handle {
    enum handle_kind kind;
    void *pointer;
};

void destroy_handle(struct handle handle);

enum { MOST_HANDLES = 48, MOST_CELLS = 1024 };

struct run {
    const struct team *team;
    struct variant variant;
    /* Decides the order in which the handles are destroyed. */
    uint64_t seed;

    stencil_context *context;
    int handle_count;
    struct handle handles[MOST_HANDLES];

    /* A hash of all results. */
    uint64_t digest;
    bool is_spoiled;
    struct {
        stencil_status status;
        const char *call;
        char message[512];
    } first_failure;
    /* A promise that a call broke, or "". */
    char complaint[1024];
};

struct scenario {
    const char *name;
    void (*play)(struct run *run);
};

/* Each list ends with an empty entry. */
extern const struct scenario core_scenarios[], serial_scenarios[], io_scenarios[], file_scenarios[];

/* Opens a context, plays the scenario, and destroys all that it kept. */
void perform(const struct scenario *scenario, struct run *run);

/* As perform. Returns NULL if every call succeeded, else what went wrong, in `run`. */
const char *perform_cleanly(const struct scenario *scenario, struct run *run);

/* For scenarios, which have a `run` in scope: a call that is not collective, and one that is. */
#define ALONE(call) (void)(passes(run, (call), #call) || passes_again(run, (call)))
#define TOGETHER(call)                                                                             \
    (void)(passes(run, agreed(run, (call), #call), #call) ||                                       \
           passes_again(run, agreed(run, (call), #call)))

bool passes(struct run *run, stencil_status status, const char *call);
bool passes_again(struct run *run, stencil_status status);
stencil_status agreed(struct run *run, stencil_status status, const char *call);

/* For a call that cannot be repeated. */
#define ONCE(call) (void)(passes(run, (call), #call) || passes_again(run, STENCIL_ERROR_STATE))

/* Turns the refusal that is `expected` into success, and success into a failure. */
stencil_status refused(stencil_status status, stencil_status expected);

/* Returns `pointer`, and destroys it when the run ends. */
void *keep(struct run *run, enum handle_kind kind, void *pointer);

/* Each adds to the digest. */
void note(struct run *run, const void *bytes, size_t size);
void note_field(struct run *run, const stencil_field *field);
void note_result(struct run *run, stencil_solver *solver, const char *name);
void note_state(struct run *run, stencil_solver *solver);

/* A kept grid with cells of 10 m. Its axes are the entries of `size` before the first 0, and bit n
 * of `periodic` makes axis n periodic. */
stencil_grid *grid_of(struct run *run, const int64_t size[3], unsigned periodic);

/* Component c of a field's cell is base + slope (c + 1) r, with an r from 0 to 1 that varies from
 * cell to cell. A small block of cells holds `block` instead. */
struct contents {
    double base, slope, block;
};

/* A kept field. */
stencil_field *field_of(struct run *run, stencil_grid *grid, stencil_type type, int components,
                        struct contents contents);

/* The cells that this rank owns. */
int64_t own_cells(const stencil_grid *grid);

#endif
