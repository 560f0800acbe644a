/* A line of a list of points, seen as the names of its columns. */
#ifndef SIO_SEISMIC_POINT_HEADER_H
#define SIO_SEISMIC_POINT_HEADER_H

#include "../read/text.h"

enum sio_coordinate { X, Y, DEPTH, COORDINATES };

struct sio_point_header {
    struct sio_point_column {
        int times; /* that the header names the coordinate */
        size_t index;
        double metres; /* 0 if no unit is given */
    } columns[COORDINATES];
    size_t count; /* of all its columns */
    int named;    /* how many coordinates it names */
    int64_t line; /* 0 if the file has no header */
    bool comment;
    bool has_other_place; /* it names a height, an angle or a unit that we do not take */
};

/* What the current line would say as a header. */
struct sio_point_header sio_as_point_header(const struct sio_text *text);

/* Whether it says enough to be one, for a model of so many `axes`. */
bool sio_is_point_header(const struct sio_point_header *header, int axes);

/* Whether the first column is something other than a coordinate. */
bool sio_points_are_named(const struct sio_point_header *header);

#endif
