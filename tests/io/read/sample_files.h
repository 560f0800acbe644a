/* Input files for the readers' tests: one scratch file per program, and published data. */
#ifndef TESTS_IO_READ_SAMPLE_FILES_H
#define TESTS_IO_READ_SAMPLE_FILES_H

#include "support/check.h"

#include <stencil/io_read.h>

#include <stdio.h>

/* The group's setup and teardown. */
int create_scratch_file(void **state);
int remove_scratch_file(void **state);

const char *scratch_path(void);

/* Empties the scratch file and opens it for writing. finish_file closes it and returns its path. */
FILE *begin_file(void);
const char *finish_file(FILE *file);

/* Makes `text` the scratch file's contents and returns its path. */
const char *file_of(const char *text);

/* The path of `name` under $STENCIL_TEST_DATA, valid until the next call. Ends the test as skipped
 * if there is no such file. */
const char *published(const char *name);

static inline double elevation_at(stencil_raster *raster, double longitude, double latitude,
                                  double cell)
{
    double elevation = 0;
    assert_ok(stencil_raster_sample(raster, 1, &longitude, 1, &latitude, cell, &elevation));
    return elevation;
}

#endif
