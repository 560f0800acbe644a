#include "seal.h"

#include "../base/file.h"

#include <zlib.h>

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define SEAL_WORDS "\nlibstencil checkpoint crc32 "

enum { WORDS_BYTES = sizeof SEAL_WORDS - 1, SEAL_BYTES = WORDS_BYTES + 8 + 1 };

/* The line for the first `length` bytes of `file`. False if they cannot be read. */
static bool work_out_seal(FILE *file, int64_t length, char line[SEAL_BYTES + 1])
{
    unsigned char block[1 << 16];
    unsigned long sum = crc32(0, NULL, 0);
    if (fseeko(file, 0, SEEK_SET) != 0) {
        return false;
    }
    while (length > 0) {
        const size_t bytes = length < (int64_t)sizeof block ? (size_t)length : sizeof block;
        if (fread(block, 1, bytes, file) != bytes) {
            return false;
        }
        sum = crc32(sum, block, (unsigned)bytes);
        length -= (int64_t)bytes;
    }
    return snprintf(line, SEAL_BYTES + 1, SEAL_WORDS "%08x\n", (unsigned)sum) == SEAL_BYTES;
}

static bool append_seal(FILE *file)
{
    char line[SEAL_BYTES + 1];
    const int64_t length = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    return length >= 0 && work_out_seal(file, length, line) && fseeko(file, 0, SEEK_END) == 0 &&
           fputs(line, file) != EOF && fflush(file) == 0 && fsync(fileno(file)) == 0;
}

stencil_status sio_seal(const char *path)
{
    FILE *file = fopen(path, "r+b");
    const bool is_sealed = file && append_seal(file);
    const int code = errno;
    const bool is_closed = file && fclose(file) == 0;
    if (!is_sealed || !is_closed) {
        sio_report_write(path, is_sealed ? errno : code);
        return STENCIL_ERROR_FILE;
    }
    return STENCIL_OK;
}

static stencil_status compare_seal(const char *path, FILE *file, int64_t length)
{
    char found[SEAL_BYTES + 1] = "";
    char expected[SEAL_BYTES + 1];
    if (length > SEAL_BYTES && (fseeko(file, length - SEAL_BYTES, SEEK_SET) != 0 ||
                                fread(found, 1, SEAL_BYTES, file) != SEAL_BYTES)) {
        return SIO_READ_FAILED(path);
    }
    if (memcmp(found, SEAL_WORDS, WORDS_BYTES) != 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s does not end with a checkpoint's checksum: it has been cut short or "
                        "rewritten, or is another kind of file",
                        path);
    }
    if (!work_out_seal(file, length - SEAL_BYTES, expected)) {
        return SIO_READ_FAILED(path);
    }
    if (memcmp(found, expected, SEAL_BYTES) != 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s is damaged: its contents do not match its checksum; use another copy "
                        "or an earlier checkpoint",
                        path);
    }
    return STENCIL_OK;
}

stencil_status sio_check_seal(const char *path, int64_t *length)
{
    FILE *file = NULL;
    SIO_TRY(sio_open_input(path, &file, length));
    const stencil_status status = compare_seal(path, file, *length);
    (void)fclose(file); /* nothing was written, so nothing can be lost */
    return status;
}
