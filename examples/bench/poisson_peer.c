/* The peer of `stencil-bench poisson`: hypre, and the library, on the ranks that mpirun gives it.
 * Beyond what peer.h describes it takes these requests, where WHO is hypre or library:
 *   prepare WHO AXES,NX,NY,NZ   makes the problem anew, and answers with the number of ranks
 *   solve WHO                   sets up and solves, and answers with the iterations
 *   probe WHO                   the value in the middle
 */
#include "hypre_trial.h"
#include "peer.h"
#include "poisson_trial.h"

#include <string.h>
#include <time.h>

struct trials {
    struct hypre_trial hypre;
    struct poisson_trial library;
};

/* Leaves "" at the end of the input. The other ranks sleep meanwhile, since waiting in MPI would
 * take a core from whoever is being timed. */
static stencil_status next_request(const struct program *program, char request[PEER_LINE])
{
    if (program->rank == 0 && !fgets(request, PEER_LINE, stdin)) {
        request[0] = '\0';
    }
    MPI_Request pending;
    int result = MPI_Ibcast(request, PEER_LINE, MPI_CHAR, 0, MPI_COMM_WORLD, &pending);
    for (int arrived = 0; result == MPI_SUCCESS && !arrived;) {
        result = MPI_Test(&pending, &arrived, MPI_STATUS_IGNORE);
        if (!arrived) {
            (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
    }
    return result == MPI_SUCCESS ? STENCIL_OK : FAIL(STENCIL_ERROR_TRANSPORT, "MPI_Ibcast failed");
}

static stencil_status prepare(struct trials *trials, bool is_hypre, const char *numbers)
{
    double n[4];
    if (!scan_reals(numbers, ',', 4, n) || n[0] < 2 || n[0] > 3 || n[1] < 1 || n[2] < 1 ||
        n[3] < 1 || n[1] * n[2] * n[3] > INT32_MAX) {
        return REFUSE("'%s' is not 2 or 3 axes with up to 2^31 - 1 unknowns", numbers);
    }
    trials->library.size = (struct size){(int)n[0], {(int64_t)n[1], (int64_t)n[2], (int64_t)n[3]}};
    return is_hypre ? hypre_prepare(trials->library.program, trials->library.size, &trials->hypre)
                    : poisson_start_afresh(&trials->library);
}

static stencil_status obey(struct trials *trials, const char *request, double *answer)
{
    char verb[16] = "";
    char who[16] = "";
    char numbers[PEER_LINE] = "";
    const bool is_whole = sscanf(request, "%15s %15s %255s", verb, who, numbers) >= 2;
    const bool is_hypre = strcmp(who, "hypre") == 0;
    const bool is_prepared = is_hypre ? trials->hypre.matrix != NULL : trials->library.grid != NULL;
    if (is_whole && strcmp(verb, "prepare") == 0) {
        *answer = trials->library.program->ranks;
        return prepare(trials, is_hypre, numbers);
    }
    if (is_prepared && strcmp(verb, "probe") == 0) {
        return is_hypre ? hypre_probe(&trials->hypre, answer)
                        : poisson_probe(&trials->library, answer);
    }
    if (!is_prepared || strcmp(verb, "solve") != 0) {
        return REFUSE("cannot answer '%s %s' now", verb, who);
    }
    if (is_hypre) {
        return hypre_solve(&trials->hypre, answer);
    }
    TRY(poisson_solve(&trials->library));
    *answer = (double)stencil_solver_iterations(trials->library.solver);
    return STENCIL_OK;
}

static stencil_status serve(const struct program *program, struct trials *trials)
{
    program_say(program, "hypre %s, PCG and PFMG on %d ranks\n", HYPRE_RELEASE_VERSION,
                program->ranks);
    for (;;) {
        char request[PEER_LINE] = "";
        double answer = 0;
        TRY(next_request(program, request));
        if (!request[0]) {
            return STENCIL_OK;
        }
        TRY(program_agree(program, obey(trials, request, &answer)));
        program_say(program, "%.17g\n", answer);
    }
}

static stencil_status run(struct program *program, void *unused)
{
    (void)unused;
    if (!ranks_use_mpi()) {
        return REFUSE("hypre needs MPI; start this program with mpirun");
    }
    TRY(program_open_device(program));
    HYPRE_Init();
    struct trials trials = {.library = {.program = program}};
    const stencil_status status = serve(program, &trials);
    hypre_trial_destroy(&trials.hypre);
    poisson_trial_destroy(&trials.library);
    HYPRE_Finalize();
    return status;
}

int main(int argc, char **argv)
{
    const struct command command = {
        .name = "poisson-peer",
        .usage = "Usage: mpirun -np RANKS poisson-peer [flags]\n\n"
                 "Runs hypre and the library at the request of stencil-bench.\n",
        .example = "  stencil-bench poisson --peer 'mpirun -np 2 poisson-peer'\n",
        .run = run,
    };
    return program_main(&command, argc, argv);
}
