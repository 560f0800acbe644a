/* The outputs that a resumed run reads back: a VTK index, a file of shots and a CSV table. */
#include "target.h"

#include "../../lib/io/write/vtk.h"

#include <stencil/io_seismic.h>
#include <stencil/io_write.h>

#include <stdlib.h>

void exercise(const char *path)
{
    double *times = NULL;
    size_t count = 0;
    if (accepted(sio_vtk_read_index(path, &times, &count))) {
        require_finite((int64_t)count, times);
    }
    free(times);

    /* These two cut the file back, so they come last. */
    stencil_shots *shots = NULL;
    if (accepted(stencil_shots_reopen(path, 2, 4, 0.01, &shots))) {
        require(stencil_shots_close(shots) == STENCIL_OK, "reopened shots can be closed");
    }
    stencil_csv *table = NULL;
    if (accepted(stencil_csv_reopen(path, 2, &table))) {
        require(stencil_csv_add_text(table, "a") == STENCIL_OK, "a reopened table takes a cell");
        (void)stencil_csv_close(table); /* which refuses the row if that needs more */
    }
}
