#include "analyses/checking/stages.h"

const json_t *stages_of(const study_source *source)
{
    bool is_cut_short = json_object_get(bundle_without_additions(source->files)->options, "stage") != NULL;
    return is_cut_short ? NULL : json_object_get(source->about->json, "stages");
}

const study_source *stage_open(sampler *sampler, const study_source *source, const char *stage, GError **error)
{
    json_auto_t *options = json_pack("{s:s}", "stage", stage);
    g_autoptr(bundle) files = analysis_apply_reading_options(source->files, options);
    return sampler->open(sampler, source->name, files, error);
}

batch *stage_rows(const batch *rows, const study_source *staged)
{
    json_auto_t *rule = batch_to_json(rows);
    return batch_from_json(staged->about, rule, NULL);
}
