/* Looking at worlds: from above, and from a place in them. */
#include "analyses/worlds/worlds.h"
#include "api/operations.h"
#include "api/sources/references.h"
#include "base/error.h"
#include "stats/overlay.h"

/* A map of a world that is not loaded reads its files again. */
static const double DRAWING_SECONDS = 120;

#define TABLE_OPTION                                                                    \
    {                                                                                   \
        "table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT \
    }

static json_t *ask_world(const request *request, bundle *files, const char *call, GError **error)
{
    requester requester = request_as_requester(request);
    g_autoptr(loaded_source) world = loaded_source_open(request->app->services.scheduler, files, &requester, error);
    return world ? loaded_source_call(world, &(source_request){call, request->options, .timeout = DRAWING_SECONDS},
                                      &requester, error)
                 : NULL;
}

static const option MAP_OPTIONS[] = {
    {"cut", OPTION_INTEGER, "Leave out all that is above this height.", NULL, -WORLD_EDGE, WORLD_EDGE},
    {"box", OPTION_OBJECT, "The part to draw: {low: [x, y, z], high: [x, y, z]}."},
    {"seed", OPTION_SEED, "A generator's seed.", "1"},
    {"set", OPTION_ASSIGNMENTS, "A generator's parameters."},
    WORLD_OPTIONS,
    {NULL},
};

static const option *const MAP_LISTS[] = {MAP_OPTIONS, READING_OPTIONS, NULL};

static json_t *map_schema(void)
{
    return options_schema(MAP_LISTS);
}

typedef struct lone_source {
    sampler sampler;
    loaded_source *source;
    requester requester;
} lone_source;

static json_t *call_lone_source(sampler *sampler, const study_source *source, const source_request *request,
                                GError **error)
{
    lone_source *lone = (lone_source *)sampler;
    return loaded_source_call(lone->source, request, &lone->requester, error);
}

static json_t *map_source(request *request, GError **error)
{
    json_t *options = options_check(MAP_LISTS, request->options, error);
    if (!options)
        return NULL;
    json_decref(request->options);
    request->options = options;
    g_autoptr(named_bundle) named = reference_resolve_with(request, request->name, options, error);
    if (!named)
        return NULL;
    requester requester = request_as_requester(request);
    g_autoptr(bundle) given = analysis_apply_reading_options(named->files, request->options);
    g_autoptr(loaded_source) source = loaded_source_open(request->app->services.scheduler, given, &requester, error);
    lone_source lone = {{.call = call_lone_source}, source, requester};
    g_autoptr(bundle) files = source ? world_bundle(&lone.sampler, &(study_source){named->name, given, source->about},
                                                    request->options, NULL, error)
                                     : NULL;
    return files ? ask_world(request, files, "map", error) : NULL;
}

const operation MAP_SOURCE = {"Draw a source's world from above, and list its blocks.", map_source,
                              .schema = map_schema};

static run_table *requested_table(const request *request, GError **error)
{
    return job_table(request->job, (size_t)json_get_integer(request->options, "table", 0), error);
}

static json_t *view_place(request *request, GError **error)
{
    const run_table *run = requested_table(request, error);
    g_autoptr(bundle) files = run ? run_table_files(run, error) : NULL;
    return files ? ask_world(request, files, "view", error) : NULL;
}

static const option VIEW_OPTIONS[] = {
    {"place", OPTION_LIST, "Where to look from: [x, y, z].", .max = 3, .required = true},
    TABLE_OPTION,
    {NULL},
};

const operation VIEW_PLACE = {"Get the blocks around a place, in the world of one of a job's tables.", view_place,
                              VIEW_OPTIONS};

static json_t *overlay_table(request *request, GError **error)
{
    run_table *run = requested_table(request, error);
    box box = box_from_json(json_object_get(request->options, "box"));
    g_autoptr(overlay) overlay =
        run ? overlay_new(run->batch, box, json_object_get(request->options, "columns"), error) : NULL;
    return overlay && run_table_scan(run, 0, overlay_add, overlay, error) ? overlay_to_json(overlay) : NULL;
}

static const option OVERLAY_OPTIONS[] = {
    {"box", OPTION_OBJECT, "The places to show: {low: [x, y, z], high: [x, y, z]}.", .required = true},
    {"columns", OPTION_NAMES, "The columns to give for each pixel.", .max = OVERLAY_MAX_COLUMNS, .required = true},
    TABLE_OPTION,
    {NULL},
};

const operation OVERLAY_TABLE = {"Lay a job's places out as a map, the highest in each pixel.", overlay_table,
                                 OVERLAY_OPTIONS};
