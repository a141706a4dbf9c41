#include "analyses/ranges.h"

#include "base/error.h"
#include "stats/filter.h"

static const metric *metric_named(const description *about, const char *name)
{
    int position = description_find_metric(about, name, NULL);
    return position < 0 ? NULL : &about->metrics[position];
}

json_t *range_metrics(const study *study, GError **error)
{
    const description *first = study->sources[0]->about;
    const json_t *asked = json_object_get(study->options, "metrics");
    json_auto_t *names = json_array();
    g_autoptr(batch) chosen = batch_new((description *)first, 0);
    if (json_array_size(asked) > 0 && !batch_choose_metrics(chosen, asked, error))
        return NULL;
    for (guint i = 0; i < chosen->metrics->len; i++)
        json_array_append_new(names, json_string(batch_metric(chosen, i)->name));
    for (size_t i = 0; chosen->metrics->len == 0 && i < first->metric_count; i++) {
        bool all_have_it = true;
        bool is_default = false;
        for (size_t j = 0; j < study->source_count; j++) {
            const metric *same = metric_named(study->sources[j]->about, first->metrics[i].name);
            all_have_it = all_have_it && same;
            is_default = is_default || (same && same->is_default);
        }
        if (all_have_it && is_default)
            json_array_append_new(names, json_string(first->metrics[i].name));
    }
    if (json_array_size(names) == 0)
        return fail_null(error, ERROR_INPUT, "There is no metric that every source has. `describe` lists each one's.");
    return json_incref(names);
}

static bool another_has(const study *study, const char *parameter)
{
    for (size_t i = 0; i < study->source_count; i++)
        if (description_find_parameters(study->sources[i]->about, parameter, &(size_t){0}, NULL) >= 0)
            return true;
    return false;
}

/* A name that no source has is kept, so that it is reported. */
static json_t *settings_for(const study *study, size_t index, const json_t *own)
{
    json_t *set = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(study->options, "set"), name, value)
        if (description_find_parameters(study->sources[index]->about, name, &(size_t){0}, NULL) >= 0 ||
            !another_has(study, name))
            json_object_set(set, name, value);
    if (index > 0)
        json_object_update(set, json_object_get(study->options, "against"));
    json_object_update(set, json_object_get(own, "set"));
    return set;
}

static const option OWN_OPTIONS[] = {
    {"set", OPTION_ASSIGNMENTS},
    {"seed", OPTION_SEED},
    SEEDS_OPTION,
    {"samples", OPTION_INTEGER, .min = 1, .max = MAX_ROWS},
    {"randomise", OPTION_FLAG},
    {"vary", OPTION_NAMES},
    {NULL},
};

batch *range_batch(const study *study, size_t index, const json_t *metrics, size_t usual_samples, GError **error)
{
    const study_source *source = study->sources[index];
    const json_t *given = json_array_get(json_object_get(study->options, "each"), index);
    json_auto_t *own = given ? options_check((const option *const[]){OWN_OPTIONS, READING_OPTIONS, NULL}, given, error)
                             : json_object();
    if (!own)
        return NULL;
    json_auto_t *options = json_deep_copy(study->options);
    if (json_object_get(own, "samples"))
        json_object_del(options, "seeds");
    json_object_update(options, own);
    json_object_set_new(options, "set", settings_for(study, index, own));
    json_object_set_new(options, "metrics", json_deep_copy(metrics));
    settings chosen;
    parameter_set named;
    g_autoptr(batch) rows = study_batch(&(struct study){options}, source, &chosen, &named, error);
    if (!rows ||
        (json_get_flag(own, "randomise") &&
         !settings_free_parameters(source->about, &named, json_object_get(own, "vary"), &rows->varied, error))) {
        if (study->source_count > 1)
            g_prefix_error(error, "%s: ", source->name);
        return NULL;
    }
    batch_add_point(rows, chosen.values);
    size_t there = source->about->rows;
    study_take(&(struct study){options, .sampler = study->sampler}, source, rows,
               (size_t)json_get_integer(options, "samples", (gint64)(there > 0 ? there : usual_samples)));
    return g_steal_pointer(&rows);
}

json_t *range_filters(const study *study, batch *rows, GError **error)
{
    json_t *conditions = json_object_get(study->options, "where");
    if (!filter_add_metrics(rows, conditions, error))
        return NULL;
    return conditions ? json_incref(conditions) : json_array();
}

bool range_check(const study *study, GError **error)
{
    json_auto_t *metrics = range_metrics(study, error);
    for (size_t i = 0; metrics && i < study->source_count; i++) {
        g_autoptr(batch) rows = range_batch(study, i, metrics, 1, error);
        json_auto_t *filters = rows ? range_filters(study, rows, error) : NULL;
        if (!filters)
            return false;
    }
    return metrics != NULL;
}
