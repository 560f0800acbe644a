#include "hypre_trial.h"

#include <stdlib.h>

/* hypre gathers the failures of all its calls in one flag. */
static stencil_status check_flag(void)
{
    const HYPRE_Int flag = HYPRE_GetError();
    return flag == 0 ? STENCIL_OK : FAIL(STENCIL_ERROR_STATE, "hypre failed with error %d", flag);
}

/* Slabs along the slowest axis. */
static void create_grid(const struct program *program, struct size size, struct hypre_trial *trial)
{
    trial->axes = size.axes;
    for (int axis = 0; axis < size.axes; axis++) {
        const int64_t ranks = axis == size.axes - 1 ? program->ranks : 1;
        const int64_t rank = program->rank % ranks;
        trial->low[axis] = 1 + (HYPRE_Int)(size.cells[axis] * rank / ranks);
        trial->high[axis] = (HYPRE_Int)(size.cells[axis] * (rank + 1) / ranks);
        trial->middle[axis] = (HYPRE_Int)(size.cells[axis] / 2 + 1);
    }
    HYPRE_StructGridCreate(MPI_COMM_WORLD, size.axes, &trial->grid);
    HYPRE_StructGridSetExtents(trial->grid, trial->low, trial->high);
    HYPRE_StructGridAssemble(trial->grid);
}

/* The fastest form that we found, by a factor of nearly two: symmetric, with one number for all the
 * couplings along an axis. With a constant diagonal too, PFMG takes three times the iterations.
 * `values` has room for this rank's `count` unknowns. */
static void create_matrix(struct size size, struct hypre_trial *trial, int64_t count,
                          double *values)
{
    HYPRE_StructStencilCreate(size.axes, size.axes + 1, &trial->stencil);
    for (int entry = 0; entry <= size.axes; entry++) {
        HYPRE_Int offset[4] = {0};
        offset[entry] = -1;
        HYPRE_StructStencilSetElement(trial->stencil, entry, offset);
    }
    HYPRE_Int entries[4] = {0, 1, 2, 3};
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, trial->grid, trial->stencil, &trial->matrix);
    HYPRE_StructMatrixSetSymmetric(trial->matrix, 1);
    HYPRE_StructMatrixSetConstantEntries(trial->matrix, size.axes, entries);
    HYPRE_StructMatrixInitialize(trial->matrix);

    double couplings[3];
    double diagonal = 0;
    for (int axis = 0; axis < size.axes; axis++) {
        couplings[axis] = -(double)(size.cells[axis] + 1) * (double)(size.cells[axis] + 1);
        diagonal -= 2 * couplings[axis];
    }
    for (int64_t i = 0; i < count; i++) {
        values[i] = diagonal;
    }
    HYPRE_StructMatrixSetConstantValues(trial->matrix, size.axes, entries, couplings);
    HYPRE_StructMatrixSetBoxValues(trial->matrix, trial->low, trial->high, 1, &entries[size.axes],
                                   values);
    HYPRE_StructMatrixAssemble(trial->matrix);
}

static void create_vector(const struct hypre_trial *trial, double value, HYPRE_StructVector *vector)
{
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, trial->grid, vector);
    HYPRE_StructVectorInitialize(*vector);
    HYPRE_StructVectorSetConstantValues(*vector, value);
    HYPRE_StructVectorAssemble(*vector);
}

stencil_status hypre_prepare(const struct program *program, struct size size,
                             struct hypre_trial *trial)
{
    hypre_trial_destroy(trial);
    create_grid(program, size, trial);
    int64_t count = 1;
    for (int axis = 0; axis < size.axes; axis++) {
        count *= trial->high[axis] - trial->low[axis] + 1;
    }
    double *values = NULL;
    const stencil_status status = program_agree(program, allocate_reals(count, &values));
    if (status == STENCIL_OK) {
        create_matrix(size, trial, count, values);
        create_vector(trial, 1, &trial->source);
        create_vector(trial, 0, &trial->solution);
    }
    free(values);
    return status == STENCIL_OK ? check_flag() : status;
}

stencil_status hypre_solve(struct hypre_trial *trial, double *iterations)
{
    enum { SYMMETRIC_RED_BLACK = 2, NON_GALERKIN = 1 };
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &trial->pfmg);
    HYPRE_StructPFMGSetMaxIter(trial->pfmg, 1);
    HYPRE_StructPFMGSetTol(trial->pfmg, 0);
    HYPRE_StructPFMGSetZeroGuess(trial->pfmg);
    HYPRE_StructPFMGSetRelaxType(trial->pfmg, SYMMETRIC_RED_BLACK);
    HYPRE_StructPFMGSetRAPType(trial->pfmg, NON_GALERKIN);
    HYPRE_StructPFMGSetNumPreRelax(trial->pfmg, 1);
    HYPRE_StructPFMGSetNumPostRelax(trial->pfmg, 1);
    HYPRE_StructPFMGSetSkipRelax(trial->pfmg, 1);

    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &trial->pcg);
    HYPRE_StructPCGSetTol(trial->pcg, 1e-6);
    HYPRE_StructPCGSetTwoNorm(trial->pcg, 1);
    HYPRE_StructPCGSetMaxIter(trial->pcg, 100);
    HYPRE_StructPCGSetPrecond(trial->pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup,
                              trial->pfmg);
    HYPRE_StructPCGSetup(trial->pcg, trial->matrix, trial->source, trial->solution);
    HYPRE_StructPCGSolve(trial->pcg, trial->matrix, trial->source, trial->solution);
    HYPRE_Int count = 0;
    HYPRE_StructPCGGetNumIterations(trial->pcg, &count);
    *iterations = count;
    return check_flag();
}

stencil_status hypre_probe(const struct hypre_trial *trial, double *value)
{
    const int last = trial->axes - 1;
    HYPRE_Int index[3] = {trial->middle[0], trial->middle[1], trial->middle[2]};
    double own = 0;
    if (index[last] >= trial->low[last] && index[last] <= trial->high[last]) {
        HYPRE_StructVectorGetValues(trial->solution, index, &own);
    }
    if (MPI_Allreduce(&own, value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD) != MPI_SUCCESS) {
        return FAIL(STENCIL_ERROR_TRANSPORT, "MPI_Allreduce failed");
    }
    return check_flag();
}

void hypre_trial_destroy(struct hypre_trial *trial)
{
    if (trial->pcg) {
        HYPRE_StructPCGDestroy(trial->pcg);
        HYPRE_StructPFMGDestroy(trial->pfmg);
    }
    if (trial->matrix) {
        HYPRE_StructVectorDestroy(trial->source);
        HYPRE_StructVectorDestroy(trial->solution);
        HYPRE_StructMatrixDestroy(trial->matrix);
        HYPRE_StructStencilDestroy(trial->stencil);
    }
    if (trial->grid) {
        HYPRE_StructGridDestroy(trial->grid);
    }
    *trial = (struct hypre_trial){0};
}
