"""libstencil from Python, through ctypes: a hot spot spreads over a plate.

python3 heat.py
"""

# mypy: disable-error-code="import-not-found"

import ctypes
from ctypes import byref, c_double, c_int64, c_void_p

import numpy as np

STENCIL_F32, STENCIL_F64, STENCIL_SOA = 1, 2, 1  # from stencil/field.h; these never change
SPACING, DIFFUSIVITY = 0.01, 1e-4  # m, m^2/s

stencil = ctypes.CDLL("libstencil.so.1")
stencil.stencil_last_error.restype = ctypes.c_char_p
stencil.stencil_solver_time.restype = c_double


def call(name: str, *arguments: object) -> None:
    """Call a function that returns a status. A plain Python number is passed as a C int."""
    if stencil[f"stencil_{name}"](*arguments) != 0:
        raise RuntimeError(stencil.stencil_last_error().decode())


# x varies fastest, so it is NumPy's last axis.
y, x = SPACING * np.mgrid[-40:41, -60:61]
values = np.exp(-(x**2 + y**2) / 0.03**2)
array = STENCIL_F64, c_int64(values.size), values.ctypes.data_as(c_void_p)
variance_before = np.average(x**2, weights=values)

context, grid, temperature, heat = (c_void_p() for _ in range(4))
size = (c_int64 * 2)(*reversed(values.shape))
call("context_create", None, byref(context))
call("grid_create", context, 2, size, (c_double * 2)(SPACING, SPACING), byref(grid))
call("field_create", grid, STENCIL_F32, 1, STENCIL_SOA, byref(temperature))
call("field_write", temperature, 0, *array)
call("heat_create", temperature, c_double(DIFFUSIVITY), byref(heat))
call("solver_advance", heat, c_int64(100))
call("field_read", temperature, 0, *array)

# The variance of the spot along an axis grows by twice the diffusivity each second.
seconds = stencil.stencil_solver_time(heat)
growth = np.average(x**2, weights=values) - variance_before
print(f"after {seconds:.0f} s the spot shows a diffusivity of {growth / (2 * seconds):.3e} m^2/s")

stencil.stencil_solver_destroy(heat)
stencil.stencil_field_destroy(temperature)
stencil.stencil_grid_destroy(grid)
stencil.stencil_context_destroy(context)
