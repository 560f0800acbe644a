/* Writes one JSON value, indented, as it is described. */
#ifndef EXAMPLES_JSON_H
#define EXAMPLES_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Set `stream` and leave the rest zero. A NULL stream discards everything. A failed write shows in
 * the stream's error flag. */
struct json {
    FILE *stream;
    int depth;
    bool after_value;
};

/* `key` names a member of an object. It is NULL inside an array and for the outermost value. */

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* NULL becomes null, and a byte that is not part of valid UTF-8 becomes U+FFFD. */
void json_string(struct json *json, const char *key, const char *value);
/* Reads back as the same double. JSON has no NaN or infinity, so they become null. */
void json_real(struct json *json, const char *key, double value);
void json_integer(struct json *json, const char *key, int64_t value);
void json_bool(struct json *json, const char *key, bool value);
void json_reals(struct json *json, const char *key, int count, const double *values);

#endif
