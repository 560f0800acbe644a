/* Pictures in the --out directory. */
#ifndef FLOW_PICTURES_H
#define FLOW_PICTURES_H

#include "simulation.h"

#define SPEED_PICTURE "speed.png"
#define MEAN_SPEED_PICTURE "mean_speed.png"
#define VORTICITY_PICTURE "vorticity.png"

/* Collective. The speed, the vorticity and any mean speed in the middle plane of z. */
stencil_status draw_slices(const struct simulation *simulation);

#endif
