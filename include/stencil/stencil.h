/* libstencil: simulation on structured grids.
 *
 * This header declares everything except the calls that need OpenCL's or MPI's own headers
 * (stencil/opencl.h, stencil/mpi.h) and the file formats (stencil/io.h).
 *
 * Conventions that hold for every call:
 *  - x varies fastest. Indices are global and zero-based. Boxes are half-open, [low, high).
 *    An array argument that describes a point or a box has one entry per axis of the grid.
 *  - Units are SI.
 *  - A function is named after what it works on, and takes that first. An array is written
 *    with [] and follows its length, and a callback's `user` comes last.
 *  - A call that can fail returns a stencil_status and puts its outputs last. A handle that was
 *    asked for is NULL after a failure. A refused call changes nothing.
 *  - A getter that can fail has "get" in its name. One that cannot is a noun and returns its value,
 *    which is 0, NULL or "" for a NULL handle.
 *  - "destroy" frees a handle, and "close" does so for a file whose last writes can still fail.
 *  - A later release may add values to any enum, so give a switch on one a default.
 *  - Host pointers are not kept beyond the call.
 *  - Children keep their parents alive, so handles can be destroyed in any order. Destroying NULL
 *    does nothing.
 *  - A context and its children belong to one thread at a time. Contexts are independent.
 *  - On a distributed grid every rank must make the calls marked "Collective", in the same order,
 *    and all get the same status unless MPI itself fails. The other calls involve no other rank.
 */
#ifndef STENCIL_STENCIL_H
#define STENCIL_STENCIL_H

#include <stencil/acoustic.h>
#include <stencil/conditions.h>
#include <stencil/context.h>
#include <stencil/device.h>
#include <stencil/fault.h>
#include <stencil/field.h>
#include <stencil/flooding.h>
#include <stencil/flow.h>
#include <stencil/grid.h>
#include <stencil/heat.h>
#include <stencil/iteration.h>
#include <stencil/kernel.h>
#include <stencil/map.h>
#include <stencil/ocean.h>
#include <stencil/poisson.h>
#include <stencil/relaxation.h>
#include <stencil/rock.h>
#include <stencil/shallow_water.h>
#include <stencil/solver.h>
#include <stencil/state.h>
#include <stencil/status.h>
#include <stencil/version.h>
#include <stencil/wave.h>

#endif
