/* Stands between the library and both OpenCL and MPI, and counts how often the host waits. */
#ifndef TESTS_QUEUE_TALLY_H
#define TESTS_QUEUE_TALLY_H

struct tally {
    int launches;
    int drains;      /* waits for every launch so far, after which the device is idle */
    int backlog;     /* the most launches that were queued and not known to be done */
    int collectives; /* of MPI */
};

/* What has happened since the previous call. */
struct tally take_tally(void);

#endif
