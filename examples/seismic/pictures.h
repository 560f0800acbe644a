/* The model, and the last shot's gather and snapshot. */
#ifndef SEISMIC_PICTURES_H
#define SEISMIC_PICTURES_H

#include "section.h"

#define MODEL_PICTURE "model.png"
#define GATHER_PICTURE "gather.png"
#define SNAPSHOT_PICTURE "snapshot.png"

/* Up to this many traces are drawn as curves, and also written as a table. */
enum { FEW_RECEIVERS = 10 };

/* Both are collective. */
stencil_status draw_model(const struct simulation *simulation, const struct section *section);
stencil_status draw_shot(const struct simulation *simulation, const struct section *section);

#endif
