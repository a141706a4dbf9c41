/* A world's blocks, from saved files or from one row of another source. */
#include "base/error.h"
#include "model/settings.h"
#include "sources/world/world.h"

static bool make_row(terrain *terrain, source *wrapped, const double *values, GError **error)
{
    /* The blocks stay in its memory for as long as the worker lives. */
    static rf_sample sample;
    typed_seed seed = seed_get(terrain->files->options, "row");
    sample_begin(&sample, &seed);
    sample.given = json_object_get(terrain->files->options, "given");
    if (setjmp(sample.escape))
        return fail(error, ERROR_INPUT, "The sample with seed %s failed: %s", seed_text(sample.seed).spelling,
                    sample.failure);
    content made = source_make(wrapped, &sample, values).content;
    if (!made.kind->to_blocks)
        return fail(error, ERROR_INPUT, "This source makes neither voxels nor grids, so it has no places to stand.");
    terrain->made = made.kind->to_blocks(made.data, &sample, terrain->palette, &terrain->usual_cut);
    return true;
}

bool terrain_make(terrain *terrain, json_t *notes, GError **error)
{
    source *wrapped = source_open(terrain->files->members->pdata[0], error);
    settings chosen;
    if (!wrapped ||
        !settings_from_json(wrapped->about, json_object_get(terrain->files->options, "set"), &chosen, NULL, error))
        return false;
    if (wrapped->solidity_unknown)
        return fail(error, ERROR_INPUT, "Say which tiles are solid first, with the option \"solid\".");
    json_array_extend(notes, json_object_get(wrapped->description, "notes"));
    return make_row(terrain, wrapped, chosen.values, error);
}

bool terrain_read(const terrain *terrain, const chunk_sink *sink, GError **error)
{
    if (!terrain->saved)
        return chunk_sink_add(sink, &terrain->made, error);
    g_autoptr(GError) problem = NULL;
    return minecraft_read(terrain->saved, terrain->files, sink, &problem) ||
           fail(error, error_kind_of(problem), "%s cannot be read: %s.", terrain->saved->name, problem->message);
}
