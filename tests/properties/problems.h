/* Problems of random size, with random boundaries and settings. */
#ifndef TESTS_PROPERTIES_PROBLEMS_H
#define TESTS_PROPERTIES_PROBLEMS_H

#include "cases.h"
#include "solvers/acoustic/harness.h"
#include "solvers/difference/harness.h"
#include "solvers/flow/harness.h"
#include "solvers/shallow_water/harness.h"

/* At least `least` along each of the `axes`, often not much more, and 0 along the rest. */
void draw_size(struct dice *dice, int axes, int least, int64_t size[3]);

struct swe_problem draw_sea(struct dice *dice);
struct flow_problem draw_flow(struct dice *dice);
/* With curved and moving walls and either collision, which each storage must compile anew. */
struct flow_problem draw_fine_flow(struct dice *dice);
struct fd_problem draw_difference(struct dice *dice, enum fd_equation equation);

enum { WIDEST_LAYER = 9 };
struct acoustic_problem draw_earth(struct dice *dice, struct acoustic_point points[BUSY_POINTS]);

#endif
