/* The space that the places of several worlds are compared in: the thirteen metrics, and their first components. */
#pragma once

#include "analyses/worlds/worlds.h"
#include "stats/pca.h"

enum { SPACE_COMPONENTS = 3, SPACE_DIMENSIONS = ISOVIST_METRICS + SPACE_COMPONENTS };

typedef struct space {
    json_t *metrics;                   /* the names of those in the fit */
    size_t positions[ISOVIST_METRICS]; /* and which they are */
    pca *pca;
    double units[SPACE_DIMENSIONS]; /* a metric's standard deviation over all the worlds; 1 for a component */
} space;

const metric *space_dimension(size_t index);
int space_find_dimension(const char *name, GError **error);

/* Takes the options "metrics" and "pca", and refuses components that do not suit the worlds. */
bool space_plan(space *space, const study *study, const GPtrArray *worlds, GError **error);

/* Fits components to the measured worlds, unless some were given. */
bool space_fit(space *space, const GPtrArray *worlds, GError **error);

/* Where a measured row lies. The components are NaN if there are none. */
void space_locate(const space *space, const double row[PLACE_COLUMNS], double point[SPACE_DIMENSIONS]);

/* The components as pca_to_json gives them, with their `origin` and `radius`. */
json_t *space_to_json(const space *space, const study *study, const GPtrArray *worlds);

void space_print(const json_t *pca, GString *text);

/* Shows a world's measured places, with their components, as a table of the job. */
bool space_show_places(const space *space, const study_world *world, const study *study, GError **error);

void space_clear(space *space);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(space, space_clear)
