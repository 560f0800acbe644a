/* A caller of libstencil-io. It prints why a file that does not exist cannot be read. */
#include <stencil/io.h>

#include <stdio.h>

int main(void)
{
    stencil_raster *raster = NULL;
    const stencil_status status = stencil_raster_open("absent.nc", &raster);
    puts(stencil_last_error());
    return status != STENCIL_ERROR_FILE;
}
