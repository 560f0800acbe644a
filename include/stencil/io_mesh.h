/* Solid bodies from STL files, placed on a grid and turned into cells. Part of libstencil-io.
 * docs/input-files.md describes the format and what is done about faulty surfaces.
 *
 * No call here is collective: each rank reads the file and fills its own box.
 */
#ifndef STENCIL_IO_MESH_H
#define STENCIL_IO_MESH_H

#include <stencil/field.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The surface of a body, as triangles on the host. STL has no unit, so lengths are the file's until
 * the mesh is scaled. */
typedef struct stencil_mesh stencil_mesh;

/* Reads a binary or ASCII STL file; the contents decide which. All its solids make one body. It
 * fails as the readers of stencil/io_read.h do. */
STENCIL_API stencil_status stencil_mesh_read(const char *path, stencil_mesh **mesh);

/* Frees the mesh. */
STENCIL_API void stencil_mesh_destroy(stencil_mesh *mesh);

/* The triangles, without repeats and without those that have two corners in one place. */
STENCIL_API int64_t stencil_mesh_triangles(const stencil_mesh *mesh);

/* The edges that border a hole or a crack; 0 for a watertight surface. */
STENCIL_API int64_t stencil_mesh_open_edges(const stencil_mesh *mesh);

/* The least and the greatest x, y and z of the body where it now is. */
STENCIL_API stencil_status stencil_mesh_get_bounds(const stencil_mesh *mesh, double low[],
                                                   double high[]);

/* Each moves the body on from where it is. Scaling, by a positive factor, and rotation are about
 * the origin. A positive angle is anticlockwise as seen from the positive end of `axis`. */
STENCIL_API stencil_status stencil_mesh_scale(stencil_mesh *mesh, double factor);
STENCIL_API stencil_status stencil_mesh_rotate(stencil_mesh *mesh, int axis, double degrees);
STENCIL_API stencil_status stencil_mesh_translate(stencil_mesh *mesh, const double offset[]);

/* The share of the surface, from 0 to 1, that has an opposite face within `thickness`: the two
 * sides of a thin part, or of a narrow slot. With the grid's spacing it tells how much of the body
 * the cells may miss. It is estimated from 4096 points, which are the same on every call. */
STENCIL_API stencil_status stencil_mesh_get_thin_share(const stencil_mesh *mesh, double thickness,
                                                       double *share);

/* The area of the body's shadow along x, from 1024 by 1024 rays. A `span` above 0 counts only the
 * part within span/2 of z = 0. */
STENCIL_API stencil_status stencil_mesh_get_frontal_area(const stencil_mesh *mesh, double span,
                                                         double *area);

/* Gives `label`, 0 to 255, to the cells of this rank's box whose stencil_grid_coordinate lies
 * inside the body, and leaves the others alone. `labels` is one STENCIL_U8 component on a 3-D grid.
 * The body may reach beyond the grid; it does not wrap round a periodic axis. The result does not
 * depend on the number of ranks. Blocks. */
STENCIL_API stencil_status stencil_mesh_voxelise(const stencil_mesh *mesh, int label,
                                                 stencil_field *labels);

/* Adds the body to `distances`, one STENCIL_F32 or STENCIL_F64 component on a 3-D grid, for
 * stencil_flow_set_bodies. Each cell of this rank's box is lowered to its distance from the surface
 * in the grid's unit, which is negative in just the cells that stencil_mesh_voxelise labels. The
 * reach is two cells, along their longest side. Deeper cells get minus the reach, and those farther
 * outside are left alone, so first fill the field with the reach or more. The result does not
 * depend on the number of ranks. Blocks. */
STENCIL_API stencil_status stencil_mesh_add_distances(const stencil_mesh *mesh,
                                                      stencil_field *distances);

#ifdef __cplusplus
}
#endif

#endif
