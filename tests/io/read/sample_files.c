#include "sample_files.h"

#include <stdlib.h>
#include <unistd.h>

static char scratch[] = "sample-XXXXXX";

int create_scratch_file(void **state)
{
    (void)state;
    return close(mkstemp(scratch));
}

int remove_scratch_file(void **state)
{
    (void)state;
    return remove(scratch);
}

const char *scratch_path(void)
{
    return scratch;
}

FILE *begin_file(void)
{
    FILE *file = fopen(scratch, "wb");
    assert_that(file);
    return file;
}

const char *finish_file(FILE *file)
{
    assert_int_equal(fclose(file), 0);
    return scratch;
}

const char *file_of(const char *text)
{
    FILE *file = begin_file();
    assert_true(fputs(text, file) >= 0);
    return finish_file(file);
}

const char *published(const char *name)
{
    static char path[4096];
    const char *folder = getenv("STENCIL_TEST_DATA");
    if (!folder || snprintf(path, sizeof path, "%s/%s", folder, name) < 0 ||
        access(path, R_OK) != 0) {
        skip_because("STENCIL_TEST_DATA does not hold the published data");
    }
    return path;
}
