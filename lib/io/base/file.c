#include "file.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

void sio_report_errno(const char *path)
{
    char reason[128];
    const int unknown = strerror_r(errno, reason, sizeof reason);
    sio_report("cannot read %s: %s", path, unknown ? "unknown error" : reason);
}

void sio_report_write(const char *path, int code)
{
    char reason[256];
    const bool known = strerror_r(code ? code : EIO, reason, sizeof reason) == 0;
    sio_report("cannot write \"%s\": %s; check that its directory exists, is writable and has room",
               path, known ? reason : "unknown error");
}

stencil_status sio_open_input(const char *path, FILE **file, int64_t *length)
{
    /* Before fopen, which would wait for ever on a pipe that nobody writes to. */
    struct stat about;
    if (stat(path, &about) != 0) {
        return SIO_READ_FAILED(path);
    }
    if (!S_ISREG(about.st_mode)) {
        return SIO_FAIL(STENCIL_ERROR_FILE, "cannot read %s: it is %s, not a regular file", path,
                        S_ISDIR(about.st_mode) ? "a directory" : "a pipe or a device");
    }
    *length = about.st_size;
    *file = fopen(path, "rb");
    return *file ? STENCIL_OK : SIO_READ_FAILED(path);
}

stencil_status sio_read_start(const char *path, size_t count, unsigned char *bytes, int64_t *length)
{
    FILE *file = NULL;
    memset(bytes, 0, count);
    SIO_TRY(sio_open_input(path, &file, length));
    const bool failed = fread(bytes, 1, count, file) < count && ferror(file);
    return fclose(file) != 0 || failed ? SIO_READ_FAILED(path) : STENCIL_OK;
}
