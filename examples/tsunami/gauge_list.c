#include "gauge_list.h"

#include "failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_called(const char *name, size_t length, const char *text)
{
    return strlen(text) == length && strncmp(text, name, length) == 0;
}

stencil_status gauge_list_add(struct gauge_list *list, const char *name, size_t length,
                              const double *position)
{
    if (is_called(name, length, TIME_COLUMN)) {
        return REFUSE("'" TIME_COLUMN "' heads the times in the table of gauges; give the gauge "
                      "another name");
    }
    for (int i = 0; i < list->count; i++) {
        const char *taken = list->items[i].name;
        if (is_called(name, length, taken)) {
            return REFUSE("two gauges are called '%s'; give each its own name", taken);
        }
    }
    struct gauge *items = realloc(list->items, ((size_t)list->count + 1) * sizeof *items);
    if (items) {
        list->items = items;
        items[list->count] = (struct gauge){
            .name = strndup(name, length),
            .position = {position[0], position[1]},
        };
    }
    if (!items || !items[list->count].name) {
        return FAIL(STENCIL_ERROR_MEMORY, "no memory for gauge number %d", list->count + 1);
    }
    list->count++;
    return STENCIL_OK;
}

static stencil_status add_points(struct gauge_list *list, const stencil_points *points)
{
    for (int64_t i = 0; i < stencil_points_count(points); i++) {
        char numbered[32];
        (void)snprintf(numbered, sizeof numbered, "gauge_%" PRId64, i + 1);
        const char *given = stencil_points_name(points, i);
        const char *name = *given ? given : numbered;
        double position[2];
        TRY(stencil_points_get_position(points, i, position));
        TRY(gauge_list_add(list, name, strlen(name), position));
    }
    return STENCIL_OK;
}

stencil_status gauge_list_read(struct gauge_list *list, const char *path, stencil_points_kind kind)
{
    stencil_points *points;
    TRY(stencil_points_read(path, kind, &points));
    const stencil_status status = add_points(list, points);
    stencil_points_destroy(points);
    return status == STENCIL_OK ? status : FAIL(status, "%s: %s", path, error_text());
}

void gauge_list_free(struct gauge_list *list)
{
    for (int i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].samples);
    }
    free(list->items);
    *list = (struct gauge_list){0};
}

stencil_status parse_gauge(const struct flag *flag, const char *text)
{
    const char *colon = strrchr(text, ':');
    double position[2];
    if (!colon || colon == text || !scan_reals(colon + 1, ',', 2, position)) {
        return REFUSE("expected NAME:LON,LAT such as buoy:-86.4,-18, or NAME:X,Y on a plane");
    }
    return gauge_list_add(flag->target, text, (size_t)(colon - text), position);
}
