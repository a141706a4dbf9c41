/* The worlds that an analysis looks at. Each is Minecraft files, one sample of a generator at a stage, a level, or a
 * table of isovists that were measured earlier. */
#pragma once

#include "analyses/analysis.h"
#include "voxel/isovist.h"

/* An analysis holds its places' metrics in memory. */
enum { SITES_MAX_PLACES = 8000000 };

/* What chooses a world among a source's, and what its blocks are. */
#define WORLD_OPTIONS                                                                               \
    {"level", OPTION_INTEGER, "Which of the files' levels or worlds, from 1.", "1", 1, MAX_ROWS},   \
    {                                                                                               \
        "blocks", OPTION_ASSIGNMENTS,                                                               \
            "Changes a block: '*leaves=transparent+standable'. The third is passable; or say none." \
    }

#define ISOVIST_OPTIONS                                                                                                \
    {"radius", OPTION_INTEGER, "How far a player sees, in blocks.", "256", 1, 256},                                    \
        {"fraction", OPTION_NUMBER, "The share of places to measure. Every world picks the same ones.", "1", 1e-6, 1}, \
        {"area", OPTION_TEXT, "Stand only between two corners, x,z,x,z. Sight still uses the world around them.",      \
         .max = 200},                                                                                                  \
        {"heights", OPTION_TEXT, "Stand only where the head is between two heights, such as 60,90.", .max = 200},      \
        {"stages", OPTION_NAMES, "Take a generator's world at each of these stages.", .max = MAX_SUBJECTS},            \
        {"pca", OPTION_OBJECT, "Principal components to use again: the \"pca\" of an earlier result."}, WORLD_OPTIONS

typedef struct site {
    char *name;
    const subject *subject;     /* the one that was given, and then the one that is measured */
    bundle *files;              /* of a world source; NULL for a table */
    const char *const *columns; /* a table's names for PLACE_METRICS, if they are not our own */
    GArray *places;             /* of place, one a row of the subject */
    GArray *chosen;             /* of guint: the rows to measure, in order; NULL for all */
    table *measured;            /* PLACE_METRICS, for the chosen rows */
} site;

/* A bundle that opens as the subject's world. `options` has seed, set and WORLD_OPTIONS. `stage` may be NULL. Only the
 * sampler's `call` is used, and with no sampler the options are only checked. */
bundle *world_bundle(sampler *sampler, const subject *subject, const json_t *options, const char *stage,
                     GError **error);

/* A list of site, which needs no sampler. A lone generator gives `usual_stages`, if the options name none. */
GPtrArray *sites_list(const study *study, const json_t *usual_stages, GError **error);

/* Whose isovists they are: "published" or "rangefinder". */
const char *site_origin(const site *site);

/* What all the worlds have in common, as the option "within" of a world. It is an error if that is nothing. */
json_t *sites_common_ground(const study *study, const GPtrArray *sites, GError **error);

/* Opens the site for measuring, with these options in its bundle as well as the study's radius. Its rows are the places
 * within `margin` of the study's area. */
bool site_open(site *site, const study *study, json_t *more_options, int margin, GError **error);

bool site_list_places(site *site, const study *study, GError **error);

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

/* Measures each site's chosen rows. Tables that were measured earlier are never shown again. */
bool sites_measure(const GPtrArray *sites, const study *study, table_use use, GError **error);

static inline place site_place(const site *site, size_t row)
{
    return g_array_index(site->places, place, row);
}
