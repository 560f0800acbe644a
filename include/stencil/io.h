/* libstencil-io: file formats. Link it with `pkg-config --libs stencil-io`.
 *
 * The conventions of stencil/stencil.h hold here too.
 */
#ifndef STENCIL_IO_H
#define STENCIL_IO_H

#include <stencil/io_checkpoint.h>
#include <stencil/io_fault.h>
#include <stencil/io_mesh.h>
#include <stencil/io_read.h>
#include <stencil/io_run.h>
#include <stencil/io_scan.h>
#include <stencil/io_seismic.h>
#include <stencil/io_write.h>

#endif
