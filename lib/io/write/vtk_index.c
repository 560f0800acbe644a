/* Reading back the index of a series, as vtk_series.c writes it: an entry to a line. */
#include "../base/file.h"
#include "../base/scan.h"
#include "vtk.h"

#include <stdlib.h>
#include <string.h>

static stencil_status read_entries(const char *path, FILE *stream, double **times, size_t *count)
{
    static const char key[] = "<DataSet timestep=\"";
    char line[4096];
    while (fgets(line, sizeof line, stream)) {
        const char *entry = strstr(line, key);
        if (!entry) {
            continue;
        }
        struct sio_number time;
        if (!sio_scan_number(entry + strlen(key), &time)) {
            return SIO_FAIL(STENCIL_ERROR_FORMAT, "%s: the time of snapshot %zu is no number", path,
                            *count);
        }
        double *grown = realloc(*times, (*count + 1) * sizeof *grown);
        if (!grown) {
            return SIO_OUT_OF_MEMORY(path);
        }
        *times = grown;
        grown[(*count)++] = time.value;
    }
    return ferror(stream) ? SIO_READ_FAILED(path) : STENCIL_OK;
}

stencil_status sio_vtk_read_index(const char *path, double **times, size_t *count)
{
    FILE *stream = NULL;
    int64_t length = 0;
    SIO_TRY(sio_open_input(path, &stream, &length));
    const stencil_status status = read_entries(path, stream, times, count);
    (void)fclose(stream); /* nothing was written, so nothing can be lost */
    return status;
}
