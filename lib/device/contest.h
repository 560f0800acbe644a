/* Finding the fastest of several ways to do one job, and remembering it for the device. */
#ifndef ST_DEVICE_CONTEST_H
#define ST_DEVICE_CONTEST_H

#include "device/context.h"

enum { ST_MOST_CANDIDATES = 16 };

struct st_contest;

/* The contest for the job whose hash is `job`, decided already if the cache has its winner. It
 * belongs to the context. NULL if there is no memory for it. */
struct st_contest *st_contest_get(stencil_context *context, uint64_t job, int candidates);

bool st_contest_is_decided(const struct st_contest *contest);

/* The winner, or else the one to time next. Candidate 0 wins unless another is clearly faster. */
int st_contest_candidate(const struct st_contest *contest);

/* Books the time that this candidate took. Every candidate must be given the same work. */
void st_contest_report(struct st_contest *contest, double seconds);

#endif
