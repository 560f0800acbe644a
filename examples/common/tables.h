/* Tables in the --out directory. Needs libstencil-io. */
#ifndef EXAMPLES_TABLES_H
#define EXAMPLES_TABLES_H

#include "program.h"

#include <stencil/io_write.h>

/* Adds rows of one length. It need check no call then, since closing reports a failed write. */
typedef void table_filler(stencil_csv *table, const void *data);

/* Collective. On rank 0, lets `fill` write the table `name` from `data`. */
stencil_status write_table(const struct program *program, const char *name, table_filler *fill,
                           const void *data);

/* Adds a whole row. As with JSON keys, a heading ends in its SI unit if it has one. */
void add_headings(stencil_csv *table, int count, const char *const *headings);

#endif
