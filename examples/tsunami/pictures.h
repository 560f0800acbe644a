/* The results as PNG pictures in the --out directory. Both calls are collective. */
#ifndef TSUNAMI_PICTURES_H
#define TSUNAMI_PICTURES_H

#include "simulation.h"

#define HEIGHT_PICTURE "max_height.png"
#define ARRIVAL_PICTURE "arrival_time.png"
#define GAUGES_PICTURE "gauges.png"

/* The maximum height and the arrival time. */
stencil_status draw_maps(const struct simulation *simulation, const struct gauge_list *gauges);

/* The surface against time at every gauge. */
stencil_status draw_gauges(const struct simulation *simulation, const struct gauge_list *gauges);

#endif
