/* The worlds that an analysis looks at. Each is Minecraft files, one sample of a generator at a stage, a level, or a
 * table of isovists that were measured earlier. */
#pragma once

#include "analyses/analysis.h"
#include "analyses/worlds/spool.h"

/* A shift holds its places, and their pairs, in memory. */
enum { WORLDS_MAX_PLACES = 8000000 };

/* What chooses a world among a source's, and what its blocks are. */
#define WORLD_OPTIONS                                                                               \
    {"level", OPTION_INTEGER, "Which of the files' levels or worlds, from 1.", "1", 1, MAX_ROWS},   \
    {                                                                                               \
        "blocks", OPTION_ASSIGNMENTS,                                                               \
            "Changes a block: '*leaves=transparent+standable'. The third is passable; or say none." \
    }

#define ISOVIST_OPTIONS                                                                                                \
    {"radius", OPTION_INTEGER, "How far a player sees, in blocks.", "256", 1, MAX_RADIUS},                             \
        {"fraction", OPTION_NUMBER, "The share of places to measure. Every world picks the same ones.", "1", 1e-6, 1}, \
        {"area", OPTION_TEXT, "Stand only between two corners, x,z,x,z. Sight still uses the world around them.",      \
         .max = 200},                                                                                                  \
        {"heights", OPTION_TEXT, "Stand only where the head is between two heights, such as 60,90.", .max = 200},      \
        {"stages", OPTION_NAMES, "Take a generator's world at each of these stages.", .max = MAX_SOURCES},             \
        {"pca", OPTION_OBJECT, "Principal components to use again: the \"pca\" of an earlier result."}, WORLD_OPTIONS

typedef struct study_world {
    char *name;
    const study_source *source; /* the one that was given, and then the one that is measured */
    bundle *files;              /* of a world source; NULL for a table */
    const char *const *columns; /* a table's names for PLACE_METRICS, if they are not our own */
    GArray *places;             /* of place, one a row of the source */
    GArray *chosen;             /* of guint: the rows to measure, in order; NULL for all */
    spool *measured;            /* PLACE_METRICS, for the chosen rows */
} study_world;

/* A bundle that opens as the source's world. `options` has seed, set and WORLD_OPTIONS. `stage` may be NULL. Only the
 * sampler's `call` is used, and with no sampler the options are only checked. */
bundle *world_bundle(sampler *sampler, const study_source *source, const json_t *options, const char *stage,
                     GError **error);

/* A list of world, which needs no sampler. A lone generator gives `usual_stages`, if the options name none. */
GPtrArray *worlds_list(const study *study, const json_t *usual_stages, GError **error);

/* Whose isovists they are: "published" or "rangefinder". */
const char *study_world_origin(const study_world *world);

/* What all the worlds have in common, as the option "within" of a world. It is an error if that is nothing. */
json_t *worlds_common_ground(const study *study, const GPtrArray *worlds, GError **error);

/* Opens the world for measuring, with these options in its bundle as well as the study's radius. Its rows are the
 * places within `margin` of the study's area. */
bool study_world_open(study_world *world, const study *study, json_t *more_options, int margin, GError **error);

bool study_world_list_places(study_world *world, const study *study, GError **error);

/* The places that the study's area, heights and fraction ask for. */
typedef struct selection {
    box area;
    uint32_t seed;
    double fraction;
} selection;

bool selection_of(const study *study, selection *selection, GError **error);

static inline bool selection_holds(const selection *selection, place head)
{
    return box_holds(selection->area, head) && place_is_picked(head, selection->seed, selection->fraction);
}

/* Measures each world's chosen rows. Tables that were measured earlier are never shown again. */
bool worlds_measure(const GPtrArray *worlds, const study *study, table_use use, GError **error);

/* For the end of an analysis: fails if any of the rows that it read were not read back whole. */
bool worlds_check(const GPtrArray *worlds, GError **error);

static inline place study_world_place(const study_world *world, size_t row)
{
    return g_array_index(world->places, place, row);
}
