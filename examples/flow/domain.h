/* The tunnel's grid: how fine it is, and how much room it leaves round the model. */
#ifndef FLOW_DOMAIN_H
#define FLOW_DOMAIN_H

#include "forces.h"
#include "model.h"

/* The highest at which the forces have been validated. */
#define TOP_REYNOLDS 1000.0

/* Collective. Sets the model's length, and the simulation's size and origin. `size` is the user's,
 * or has no axes. */
stencil_status domain_choose(struct simulation *simulation, struct model *model, struct size size,
                             double reynolds);

/* Withholds the forces if the cells are too coarse, the Reynolds number too high, or an open face
 * too near. */
void domain_judge(struct simulation *simulation, const struct model *model, double reynolds,
                  bool has_walls);

/* Warns where they are nearly so. */
void domain_advise(const struct simulation *simulation, const struct model *model, double reynolds,
                   bool has_walls);

/* Between open sides the wind is a jet, which the model's lift and side force turn. From their
 * coefficients, gives the angle in degrees, and warns or withholds if that is large. The forces are
 * turned into the axes of the wind that the model meets. */
double domain_correct(struct simulation *simulation, const struct model *model, double lift,
                      double side, struct forces *forces);

#endif
