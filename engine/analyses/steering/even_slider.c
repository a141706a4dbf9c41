#include "analyses/steering/even_slider.h"

#include "base/portable_math.h"

#include <math.h>

/* A curve has turned when it has come back by this many standard errors. Smaller wiggles are noise, and get no travel.
 */
static const double TURNING_ERRORS = 3;

static bool differ(const curve_point *one, const curve_point *other)
{
    return fabs(one->mean - other->mean) > TURNING_ERRORS * hypotenuse(one->error, other->error);
}

/* 1 if the first real move is up, -1 if it is down, and 0 if there is none. */
static int first_direction(const curve_point *points, size_t count)
{
    for (size_t later = 1; later < count; later++)
        for (size_t earlier = 0; earlier < later; earlier++)
            if (differ(&points[earlier], &points[later]))
                return points[later].mean > points[earlier].mean ? 1 : -1;
    return 0;
}

static size_t segment_end(const curve_point *points, size_t count, size_t start, int direction)
{
    size_t extreme = start;
    for (size_t i = start + 1; i < count; i++) {
        if ((points[i].mean - points[extreme].mean) * direction >= 0)
            extreme = i;
        else if (extreme > start && differ(&points[i], &points[extreme]))
            return extreme;
    }
    return count - 1;
}

void even_slider_describe(json_t *curve, const curve_point *points, size_t count)
{
    json_t *segments = json_array();
    json_t *knots = json_array();
    json_object_set_new(curve, "segments", segments);
    json_object_set_new(curve, "slider", knots);
    int direction = first_direction(points, count);
    if (direction == 0)
        return;

    g_autofree double *travel = g_new0(double, count);
    for (size_t start = 0; start < count - 1; direction = -direction) {
        size_t end = segment_end(points, count, start, direction);
        for (size_t i = start + 1; i <= end; i++)
            travel[i] = fmax(travel[i - 1], travel[start] + (points[i].mean - points[start].mean) * direction);
        json_array_append_new(segments, json_pack("{s:o, s:o, s:s}", "from", json_measure(points[start].value), "to",
                                                  json_measure(points[end].value), "direction",
                                                  direction > 0 ? "rising" : "falling"));
        start = end;
    }
    for (size_t i = 0; i < count && travel[count - 1] > 0; i++)
        json_array_append_new(knots,
                              json_pack("{s:o, s:o, s:o}", "share", json_measure(travel[i] / travel[count - 1]),
                                        "value", json_measure(points[i].value), "mean", json_measure(points[i].mean)));
}
