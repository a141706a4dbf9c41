/* A weighted mix of generators, or of one generator's settings. The weights are its parameters. Its bundle has the file
 * that model/mix_file.h describes, and a member for each entry. */
#include "base/error.h"
#include "content/fields.h"
#include "model/mix_file.h"
#include "model/settings.h"
#include "sources/source.h"

typedef struct member {
    source *source;
    settings settings;
    int metrics[MAX_METRICS]; /* for each of the mix's, its position in this member, or -1 */
} member;

typedef struct mix {
    source source;
    member *members;
    size_t count;
    size_t chosen;
    made_row row;
} mix;

/* The choice has its own random numbers, so a row is just what its member makes from that seed. */
static content make(source *source, rf_sample *sample, const double *weights)
{
    mix *mixed = (mix *)source;
    double total = 0;
    for (size_t i = 0; i < mixed->count; i++)
        total += weights[i];
    if (total <= 0)
        rf_fail(sample, "every weight is 0");
    rng random = rng_new((uint64_t)sample->seed.number, 'm');
    double left = rng_unit(&random) * total;
    for (size_t i = 0; i < mixed->count && left >= 0; i++) {
        if (weights[i] > 0)
            mixed->chosen = i;
        left -= weights[i];
    }
    const member *chosen = &mixed->members[mixed->chosen];
    mixed->row = source_make(chosen->source, sample, chosen->settings.values);
    return mixed->row.content;
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    mix *mixed = (mix *)source;
    if (metric + 1 == source->own_metrics)
        return (double)mixed->chosen + 1;
    const member *chosen = &mixed->members[mixed->chosen];
    int position = chosen->metrics[metric];
    double value = position < 0 ? NAN : source_measure(&mixed->row, sample, (size_t)position);
    const struct metric *own = &source->about->metrics[metric];
    if (isnan(value) || !own->choices)
        return value;
    /* Members may list a category's texts differently. */
    const char *text =
        json_string_value(json_array_get(chosen->source->about->metrics[position].choices, (size_t)value));
    return text ? category_measure(own, json_get_text(sample->categories, own->name, text), sample) : NAN;
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    return source_draw(&((mix *)source)->row, sample);
}

static bool restore(source *source, json_t *names)
{
    const mix *mixed = (mix *)source;
    bool has_changed = false;
    for (size_t i = 0; i < mixed->count; i++)
        has_changed |= source_restore(mixed->members[i].source, names);
    return has_changed;
}

static const source_methods METHODS = {make, measure, draw, .restore = restore};

static bool open_member(mix *mixed, bundle *files, size_t index, const json_t *entry, GError **error)
{
    member *opened = &mixed->members[index];
    bundle *own_files = files->members->pdata[index];
    json_copy_member(own_files->options, files->options, "solid");
    json_copy_member(own_files->options, files->options, "roles");
    opened->source = source_open(own_files, error);
    if (!opened->source ||
        !settings_from_json(opened->source->about, json_object_get(entry, "set"), &opened->settings, NULL, error))
        return false;
    if (opened->source->about->rows > 0 || json_object_get(opened->source->description, "program"))
        return fail(error, ERROR_INPUT, "Only generators that run on the server can be mixed.");
    const char *name = json_get_text(entry, "name", "");
    if (opened->source->solid_tiles)
        mixed->source.solid_tiles = opened->source->solid_tiles;
    g_autofree char *weight = g_strconcat("weight_", name, NULL);
    description_add_parameter(mixed->source.description,
                              &(parameter){weight, PARAMETER_REAL, 0, 1, json_get_number(entry, "weight", 1)});
    const json_t *notes = json_object_get(opened->source->description, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        description_add_note(mixed->source.description, "%s: %s", name, json_string_value(json_array_get(notes, i)));
    json_array_append_new(json_object_get(mixed->source.description, "members"), json_string(name));
    return true;
}

static int position_in(const member *member, const char *name)
{
    for (size_t i = 0; i < member->source->about->metric_count; i++)
        if (g_str_equal(member->source->about->metrics[i].name, name))
            return (int)i;
    return -1;
}

/* Every metric of every member, by name. It is a default one only if all the members have it. */
static void gather_metrics(mix *mixed)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, "member");
    size_t count = 0;
    for (size_t i = 0; i < mixed->count; i++)
        for (size_t j = 0; j < mixed->members[i].source->about->metric_count && count < MAX_METRICS - 1; j++) {
            metric about = mixed->members[i].source->about->metrics[j];
            if (!g_hash_table_add(seen, (char *)about.name))
                continue;
            for (size_t other = 0; other < mixed->count; other++) {
                mixed->members[other].metrics[count] = position_in(&mixed->members[other], about.name);
                about.is_default = about.is_default && mixed->members[other].metrics[count] >= 0;
            }
            description_add_metric(mixed->source.description, &about);
            count++;
        }
    description_add_metric(mixed->source.description,
                           &(metric){"member", "Which member made the sample, from 1.", 1, (double)mixed->count, true,
                                     json_object_get(mixed->source.description, "members")});
}

static bool claims(const bundle *files)
{
    return mix_file_of(files) != NULL;
}

static source *open_mix(bundle *files, GError **error)
{
    json_auto_t *entries = claims(files) ? mix_file_read(mix_file_of(files), error)
                                         : fail_null(error, ERROR_INPUT, "A mix is one file, whose name ends in .mix.");
    if (!entries)
        return NULL;
    if (json_array_size(entries) != files->members->len)
        return fail_null(error, ERROR_INPUT,
                         "This mix's members were not found when it was saved. Save it again to see why.");
    mix *mixed = g_new0(mix, 1);
    source_init(&mixed->source, &METHODS, "grid");
    mixed->source.is_wrapper = true;
    mixed->count = files->members->len;
    mixed->members = g_new0(member, mixed->count);
    json_object_set_new(mixed->source.description, "members", json_array());
    for (size_t i = 0; i < mixed->count; i++) {
        if (!open_member(mixed, files, i, json_array_get(entries, i), error)) {
            g_prefix_error(error, "The member \"%s\": ", json_get_text(json_array_get(entries, i), "name", ""));
            return NULL;
        }
        const content_kind *kind = mixed->members[i].source->content_kind;
        source_set_content(
            &mixed->source,
            (kind->read && (i == 0 || kind == mixed->source.content_kind) ? kind : &OTHER_CONTENT)->name);
    }
    gather_metrics(mixed);
    return &mixed->source;
}

const source_kind MIX_KIND = {"mix", claims, open_mix};
