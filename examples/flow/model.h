/* The body in the tunnel. */
#ifndef FLOW_MODEL_H
#define FLOW_MODEL_H

#include "simulation.h"

#include <stencil/io_mesh.h>

/* The model's length L is its longest side as the file has it, so turning it changes nothing. */
struct model {
    stencil_mesh *mesh; /* the owner destroys it */
    double sides[3];    /* of its box once turned, over L */
    double area;        /* frontal, over L^2; once placed, of the part within a periodic span */
    double length;      /* in cells, which the domain chooses */
    double volume;      /* the solid cells */
    double blockage;    /* the share of the tunnel's section */
};

/* Collective. Reads and turns the model, and leaves it centred and 1 long. */
stencil_status model_open(const struct simulation *simulation, struct model *model);

/* Gives an open model `least` cells, or up to four times as many if that saves its thin parts. */
stencil_status model_choose_length(struct model *model, double least);

/* Collective. Makes it solid, centred on the origin of the grid's coordinates, and judges its
 * faults. */
stencil_status model_place(struct simulation *simulation, struct model *model);

#endif
