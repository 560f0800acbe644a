#include "snapshots.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct paths {
    char own[PATH_SIZE];
    char aside[PATH_SIZE + sizeof ".old"];
};

static stencil_status find_paths(const struct program *program, const char *name,
                                 struct paths *paths)
{
    TRY(program_out_path(program, name, paths->own));
    (void)snprintf(paths->aside, sizeof paths->aside, "%s.old", paths->own);
    return STENCIL_OK;
}

static stencil_status unless_absent(int result, const char *path)
{
    if (result != 0 && errno != ENOENT) {
        return FAIL(STENCIL_ERROR_FILE, "cannot move or remove %s: %s", path, strerror(errno));
    }
    return STENCIL_OK;
}

static stencil_status put_aside_here(const struct paths *paths, bool is_resumed)
{
    if (!is_resumed) {
        return unless_absent(unlink(paths->aside), paths->aside);
    }
    /* One that is there already is the whole file, from a run that died while copying it. */
    return access(paths->aside, F_OK) == 0
               ? STENCIL_OK
               : unless_absent(rename(paths->own, paths->aside), paths->own);
}

stencil_status snapshots_put_aside(const struct program *program, stencil_solver *solver,
                                   const char *name)
{
    struct paths paths;
    TRY(find_paths(program, name, &paths));
    const bool is_resumed = stencil_solver_steps(solver) > 0;
    return program_agree(program,
                         program->rank == 0 ? put_aside_here(&paths, is_resumed) : STENCIL_OK);
}

stencil_status snapshots_take_over(const struct program *program, stencil_solver *solver,
                                   const char *name, stencil_netcdf *file)
{
    if (stencil_solver_steps(solver) == 0) {
        return STENCIL_OK;
    }
    struct paths paths;
    TRY(find_paths(program, name, &paths));
    bool is_there = program->rank == 0 && access(paths.aside, F_OK) == 0;
    TRY(stencil_grid_broadcast(program->team, 0, sizeof is_there, &is_there));
    if (!is_there) {
        program_warn(program, "there was no %s, so it starts at the checkpoint", paths.own);
        return STENCIL_OK;
    }
    const stencil_status status =
        stencil_netcdf_copy_series(file, paths.aside, stencil_solver_time(solver));
    if (status == STENCIL_ERROR_FORMAT) {
        return FAIL(status, "%s; remove that file and %s to resume without the earlier snapshots",
                    error_text(), paths.own);
    }
    TRY(status);
    return program_agree(
        program, program->rank == 0 ? unless_absent(unlink(paths.aside), paths.aside) : STENCIL_OK);
}
