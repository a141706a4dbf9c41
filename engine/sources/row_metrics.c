#include "sources/row_metrics.h"

#include <string.h>
#include <xxhash.h>

/* A spreadsheet keeps 15 digits. */
enum { HASH_BITS = 48 };

static const metric HASH = {"hash", "A number that changes whenever the content does.", NAN, NAN};
static const metric SECONDS = {"seconds", "The time that making the sample took.", 0, NAN, .is_volatile = true};

void row_metrics_describe(source *source)
{
    bool is_generator = !json_object_get(source->description, "rows");
    source->first_row_metric = json_array_size(json_object_get(source->description, "metrics"));
    source->has_hash =
        (is_generator || source->content_kind->has_tiles) && !description_has_metric(source->description, HASH.name);
    if (source->has_hash)
        description_add_metric(source->description, &HASH);
    if (is_generator && !description_has_metric(source->description, SECONDS.name))
        description_add_metric(source->description, &SECONDS);
}

/* Content of the author's own type is known only by its picture and its metrics. */
static uint64_t hash_of_appearance(made_row *row, rf_sample *sample)
{
    const content_kind *kind = row->content.kind;
    json_t *known = sample_keep(sample, json_array());
    for (size_t i = 0; i < row->source->own_metrics; i++)
        if (!row->source->about->metrics[i].is_volatile)
            json_array_append_new(known, json_measure(source_measure(row, sample, i)));
    json_t *picture = kind->draw ? kind->draw(sample, row->content.data) : source_draw(row, sample);
    if (!picture)
        sample_remark(sample, "The content has no picture, so its hash is only of its metrics.");
    json_array_append_new(known, picture);
    g_autofree char *text = json_dumps(known, JSON_COMPACT | JSON_SORT_KEYS);
    return XXH3_64bits(text, strlen(text));
}

double row_metrics_measure(made_row *row, rf_sample *sample, size_t index)
{
    const content_kind *kind = row->content.kind;
    if (index > 0 || !row->source->has_hash)
        return sample->given ? json_get_number(sample->given, "seconds", NAN) : row->seconds;
    return (double)((kind->hash ? kind->hash(row->content.data) : hash_of_appearance(row, sample)) >> (64 - HASH_BITS));
}
