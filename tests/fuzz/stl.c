#include "target.h"

#include <stencil/io_mesh.h>

void exercise(const char *path)
{
    stencil_mesh *mesh = NULL;
    double bounds[6];
    if (accepted(stencil_mesh_read(path, &mesh)) &&
        accepted(stencil_mesh_get_bounds(mesh, bounds, bounds + 3))) {
        require(stencil_mesh_triangles(mesh) > 0, "a mesh has a triangle");
        require_finite(6, bounds);
    }
    stencil_mesh_destroy(mesh);
}
