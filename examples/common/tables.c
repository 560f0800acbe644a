#include "tables.h"

static stencil_status write_here(const struct program *program, const char *name,
                                 table_filler *fill, const void *data)
{
    char path[PATH_SIZE];
    stencil_csv *table;
    TRY(program_out_path(program, name, path));
    TRY(stencil_csv_create(path, &table));
    fill(table, data);
    return stencil_csv_close(table);
}

stencil_status write_table(const struct program *program, const char *name, table_filler *fill,
                           const void *data)
{
    return program_agree(program,
                         program->rank == 0 ? write_here(program, name, fill, data) : STENCIL_OK);
}

void add_headings(stencil_csv *table, int count, const char *const *headings)
{
    for (int column = 0; column < count; column++) {
        stencil_csv_add_text(table, headings[column]);
    }
    stencil_csv_end_row(table);
}
