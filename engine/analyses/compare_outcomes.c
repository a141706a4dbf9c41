#include "analyses/compare_outcomes.h"

enum { FEWEST_BASELINE_ROWS = 100 };

void outcomes_add(outcomes *outcomes, const table *rows, const bool *passes)
{
    outcomes->categories = outcomes->categories ?: json_object();
    for (guint i = 0; i < rows->batch->metrics->len; i++) {
        const metric *own = batch_metric(rows->batch, i);
        if (!own->choices)
            continue;
        json_object_update_missing_new(outcomes->categories, json_pack("{s:{}}", own->name));
        for (size_t row = 0; row < rows->rows; row++)
            if (passes[row] && table_category(rows, i, row))
                json_object_set_new(json_object_get(outcomes->categories, own->name), table_category(rows, i, row),
                                    json_true());
    }
}

json_t *outcomes_new_in(const outcomes *later, const outcomes *baseline, const json_t *metrics)
{
    json_t *found = json_array();
    if (baseline->cloud->whole < FEWEST_BASELINE_ROWS)
        return found;
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        const char *name = json_string_value(json_array_get(metrics, i));
        const json_t *known = json_object_get(baseline->categories, name);
        const char *category;
        json_t *unused;
        json_object_foreach(known ? json_object_get(later->categories, name) : NULL, category, unused)
            if (!json_object_get(known, category))
                json_array_append_new(found, json_sprintf("%s = %s", name, category));
        const summary *before = &baseline->summaries[i];
        const summary *after = &later->summaries[i];
        if (!known && before->min == before->max && (after->min != before->min || after->max != before->max))
            json_array_append_new(
                found, json_sprintf("%s = %.10g", name, after->min != before->min ? after->min : after->max));
    }
    if (baseline->cloud->undefined == 0 && later->cloud->undefined > 0)
        json_array_append_new(found, json_string("a row that failed or has an undefined metric"));
    return found;
}
