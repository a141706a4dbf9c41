/* The thirteen isovist metrics of Generative Shift Analysis, exactly. */
#pragma once

#include "model/description.h"
#include "voxel/scene.h"

typedef enum isovist_metric {
    ISOVIST_AREA,
    ISOVIST_PERIMETER,
    ISOVIST_REAL_PERIMETER,
    ISOVIST_DIVERSITY,
    ISOVIST_MEAN_RADIALS,
    ISOVIST_VAR_RADIALS,
    ISOVIST_DRIFT_LENGTH,
    ISOVIST_VISTA_LENGTH,
    ISOVIST_REACHABILITY,
    ISOVIST_ROUNDNESS,
    ISOVIST_OPENNESS,
    ISOVIST_CLUTTER,
    ISOVIST_OCCLUSIVITY,
    ISOVIST_METRICS,
} isovist_metric;

/* A row of a world's table: x, y and z, then the metrics. */
enum { PLACE_AXES = 3, PLACE_COLUMNS = PLACE_AXES + ISOVIST_METRICS };
extern const metric PLACE_METRICS[PLACE_COLUMNS];

/* It marks the scene's cells as it works, so a scene serves one thread at a time. */
typedef struct observer observer;

observer *observer_new(const scene *scene, int radius);

/* `head` is one of the scene's places, in the world's coordinates. */
void observer_measure(observer *observer, place head, double values[ISOVIST_METRICS]);

void observer_free(observer *observer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(observer, observer_free)
