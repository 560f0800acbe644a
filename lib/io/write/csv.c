#include "../base/copy.h"
#include "../base/file.h"
#include "number.h"

#include <stencil/io_write.h>

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct stencil_csv {
    FILE *stream;
    char *path;
    int64_t columns;   /* in the first row; 0 until it ends */
    int64_t cells;     /* in the open row */
    bool row_is_blank; /* nothing has been written since the last newline */
    int failure;       /* errno of the first write that failed, or 0 */
};

static void note_failure(stencil_csv *table)
{
    if (!table->failure) {
        table->failure = errno ? errno : EIO;
    }
}

static stencil_status outcome(const stencil_csv *table)
{
    if (table->failure) {
        sio_report_write(table->path, table->failure);
        return STENCIL_ERROR_FILE;
    }
    return STENCIL_OK;
}

static void put(stencil_csv *table, char character)
{
    if (!table->failure && putc(character, table->stream) == EOF) {
        note_failure(table);
    }
    table->row_is_blank = false;
}

/* A spreadsheet runs a cell that starts with one of these, even a quoted one, unless an apostrophe
 * comes first. */
static bool starts_formula(const char *text)
{
    const char first = text[strspn(text, " \"")];
    return first && strchr("=+-@", first);
}

/* Where a spreadsheet expects semicolons or tabs, a cell may also start inside ours. */
static void put_text(stencil_csv *table, const char *text)
{
    const bool quoted = strpbrk(text, ",\"\r\n");
    if (quoted) {
        put(table, '"');
    }
    for (const char *c = text; *c; c++) {
        if ((c == text || strchr(";\t\r\n", c[-1])) && starts_formula(c)) {
            put(table, '\'');
        }
        if (*c == '"') {
            put(table, '"');
        }
        put(table, *c);
    }
    if (quoted) {
        put(table, '"');
    }
}

static void put_plain(stencil_csv *table, const char *text)
{
    for (; *text; text++) {
        put(table, *text);
    }
}

static stencil_status begin_cell(stencil_csv *table)
{
    SIO_TRY(outcome(table));
    if (table->columns && table->cells == table->columns) {
        return SIO_FAIL(STENCIL_ERROR_STATE,
                        "a row of \"%s\" already has the %" PRId64 " cells of the first; end it",
                        table->path, table->columns);
    }
    if (table->cells++) {
        put(table, ',');
    }
    return STENCIL_OK;
}

static stencil_status open_table(const char *path, const char *mode, stencil_csv **table)
{
    stencil_csv made = {.row_is_blank = true};
    SIO_TRY(sio_copy_text(path, &made.path));
    stencil_csv *handle = malloc(sizeof *handle);
    if (!handle) {
        free(made.path);
        return SIO_NO_MEMORY(sizeof *handle);
    }
    made.stream = fopen(path, mode);
    if (!made.stream) {
        sio_report_write(path, errno);
        free(made.path);
        free(handle);
        return STENCIL_ERROR_FILE;
    }
    *handle = made;
    *table = handle;
    return STENCIL_OK;
}

stencil_status stencil_csv_create(const char *path, stencil_csv **table)
{
    SIO_ENTER();
    SIO_NEED(table);
    *table = NULL;
    SIO_NEED(path);
    return open_table(path, "wb", table);
}

/* Also counts the columns. */
static stencil_status cut_after(stencil_csv *table, int64_t rows)
{
    bool is_quoted = false;
    int64_t found = 0;
    off_t bytes = 0;
    for (int next; found < rows && (next = getc(table->stream)) != EOF; bytes++) {
        is_quoted = is_quoted != (next == '"');
        table->columns += found == 0 && !is_quoted && (next == ',' || next == '\n');
        found += !is_quoted && next == '\n';
    }
    if (found < rows && !ferror(table->stream)) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s has %" PRId64 " whole rows, and should have %" PRId64 " to go on from",
                        table->path, found, rows);
    }
    if (found < rows || fseeko(table->stream, bytes, SEEK_SET) != 0 ||
        ftruncate(fileno(table->stream), bytes) != 0) {
        note_failure(table);
    }
    return outcome(table);
}

stencil_status stencil_csv_reopen(const char *path, int64_t rows, stencil_csv **table)
{
    SIO_ENTER();
    SIO_NEED(table);
    *table = NULL;
    SIO_NEED(path);
    if (rows < 1) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: rows is %" PRId64 "; keep 1 or more", __func__,
                        rows);
    }
    SIO_TRY(open_table(path, "r+b", table));
    const stencil_status status = cut_after(*table, rows);
    if (status != STENCIL_OK) {
        (void)stencil_csv_close(*table); /* nothing was added */
        *table = NULL;
    }
    return status;
}

stencil_status stencil_csv_flush(stencil_csv *table)
{
    SIO_ENTER();
    SIO_NEED(table);
    if (fflush(table->stream) != 0) {
        note_failure(table);
    }
    return outcome(table);
}

stencil_status stencil_csv_close(stencil_csv *table)
{
    SIO_ENTER();
    if (!table) {
        return STENCIL_OK;
    }
    const stencil_status last_row = table->cells ? stencil_csv_end_row(table) : STENCIL_OK;
    if (fclose(table->stream) != 0) {
        note_failure(table);
    }
    const stencil_status status = table->failure ? outcome(table) : last_row;
    free(table->path);
    free(table);
    return status;
}

stencil_status stencil_csv_add_text(stencil_csv *table, const char *text)
{
    SIO_ENTER();
    SIO_NEED(table);
    SIO_NEED(text);
    SIO_TRY(begin_cell(table));
    put_text(table, text);
    return outcome(table);
}

stencil_status stencil_csv_add_number(stencil_csv *table, stencil_type type, double number)
{
    SIO_ENTER();
    SIO_NEED(table);
    SIO_TRY(sio_check_choice(__func__, "type", (int)type, STENCIL_F32, STENCIL_F64));
    SIO_TRY(begin_cell(table));
    const sio_number exact = sio_number_exact(number, type);
    put_plain(table, isnan(number) ? "" : exact.text);
    return outcome(table);
}

stencil_status stencil_csv_end_row(stencil_csv *table)
{
    SIO_ENTER();
    SIO_NEED(table);
    SIO_TRY(outcome(table));
    if (table->cells == 0 || table->cells < table->columns) {
        return SIO_FAIL(STENCIL_ERROR_STATE,
                        "a row of \"%s\" has %" PRId64 " cells and needs %" PRId64 "; add the rest",
                        table->path, table->cells, table->columns ? table->columns : 1);
    }
    if (table->row_is_blank) {
        put_plain(table, "\"\""); /* readers skip a blank line, and would lose the row */
    }
    put(table, '\n');
    table->columns = table->cells;
    table->cells = 0;
    table->row_is_blank = true;
    return outcome(table);
}
