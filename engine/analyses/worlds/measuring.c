/* Opening sites, and getting their places and isovists. */
#include "analyses/worlds/sites.h"
#include "base/error.h"
#include "base/text.h"

static const double CALL_SECONDS = 120;

static json_t *ask(const study *study, const subject *subject, const char *call, GError **error)
{
    return study->sampler->call(study->sampler, subject, &(source_request){call, .timeout = CALL_SECONDS}, error);
}

static gint64 chunk_at(const json_t *chunks, size_t index)
{
    return (gint64)((guint64)json_integer_value(json_array_get(chunks, index)) << 32 |
                    (guint32)json_integer_value(json_array_get(chunks, index + 1)));
}

static json_t *chunks_in_both(const json_t *one, const json_t *other)
{
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t i = 0; i + 1 < json_array_size(other); i += 2)
        g_hash_table_add(others, g_memdup2(&(gint64){chunk_at(other, i)}, sizeof(gint64)));
    json_t *both = json_array();
    for (size_t i = 0; i + 1 < json_array_size(one); i += 2)
        if (g_hash_table_contains(others, &(gint64){chunk_at(one, i)})) {
            json_array_append(both, json_array_get(one, i));
            json_array_append(both, json_array_get(one, i + 1));
        }
    return both;
}

static box ground_of(const json_t *footprint)
{
    box ground = box_from_json(json_object_get(footprint, "box"));
    ground.low.y = ground.high.y = 0;
    return ground;
}

json_t *sites_common_ground(const study *study, const GPtrArray *sites, GError **error)
{
    json_auto_t *chunks = NULL;
    box common = EVERYWHERE;
    size_t most_chunks = 0;
    for (guint i = 0; i < sites->len; i++) {
        const site *site = sites->pdata[i];
        if (!site->files)
            continue;
        const subject *counted = study->sampler->open(study->sampler, site->subject->name, site->files, error);
        json_auto_t *footprint = counted ? ask(study, counted, "footprint", error) : NULL;
        if (!footprint)
            return NULL;
        box own = ground_of(footprint);
        most_chunks = MAX(most_chunks, json_array_size(json_object_get(footprint, "chunks")) / 2);
        json_auto_t *before = chunks;
        chunks = chunks_in_both(before ? before : json_object_get(footprint, "chunks"),
                                json_object_get(footprint, "chunks"));
        if (json_array_size(chunks) == 0 || box_is_empty(box_overlap(common, own)))
            return fail_null(error, ERROR_INPUT,
                             "The worlds do not overlap. %s lies at x %d to %d and z %d to %d, and has no finished "
                             "chunk in common with what came before it, at x %d to %d and z %d to %d.",
                             site->name, own.low.x, own.high.x, own.low.z, own.high.z, common.low.x, common.high.x,
                             common.low.z, common.high.z);
        common = box_overlap(common, own);
    }
    if (json_array_size(chunks) / 2 < most_chunks)
        study_remark(study, "The worlds were cropped to the %zu chunks that all of them have. The largest has %zu.",
                     json_array_size(chunks) / 2, most_chunks);
    return json_pack("{s:o, s:O*}", "box", box_to_json(common), "chunks", chunks);
}

bool site_open(site *site, const study *study, json_t *more_options, int margin, GError **error)
{
    selection selection;
    if (!site->files)
        return true;
    if (!selection_of(study, &selection, error))
        return false;
    g_autoptr(bundle) files = bundle_copy(site->files);
    json_object_update(files->options, more_options);
    json_copy_member(files->options, study->options, "radius");
    if (json_object_get(study->options, "area") || json_object_get(study->options, "heights"))
        json_object_set_new(files->options, "area", box_to_json(box_grown(selection.area, margin)));
    site->subject = study->sampler->open(study->sampler, site->name, bundle_seal(files), error);
    return site->subject != NULL;
}

static size_t rows_to_measure(const site *site)
{
    return site->chosen ? site->chosen->len : site->subject->about->rows;
}

static table *measure(const site *site, const study *study, size_t columns, table_use use, GError **error)
{
    description *about = site->subject->about;
    g_autoptr(batch) rows = batch_new(about, 1);
    for (size_t i = 0; i < columns; i++) {
        int position = description_find_metric(about, site->columns ? site->columns[i] : PLACE_METRICS[i].name, error);
        if (position < 0)
            return NULL;
        batch_add_metric(rows, (size_t)position);
    }
    settings none = {0};
    if (rows_to_measure(site) == about->rows) {
        batch_add_point(rows, none.values);
        rows->rows = about->rows;
    } else {
        for (guint i = 0; i < site->chosen->len; i++)
            batch_add_row(rows, g_array_index(site->chosen, guint, i) + 1, none.values);
    }
    return sampler_measure(study->sampler, site->subject, rows, use, error);
}

static bool list_from_table(site *site, const study *study, GError **error)
{
    g_autoptr(table) positions = measure(site, study, PLACE_AXES, TABLE_WORKING, error);
    for (size_t row = 0; positions && row < positions->rows; row++) {
        int at[PLACE_AXES];
        for (size_t axis = 0; axis < PLACE_AXES; axis++) {
            double value = table_metric(positions, axis)[row];
            if (!(fabs(value) < WORLD_EDGE))
                return fail(error, ERROR_INPUT, "Row %zu of %s has no position.", row + 1, site->name);
            at[axis] = (int)floor(value);
        }
        g_array_append_vals(site->places, &(place){at[0], at[1], at[2]}, 1);
    }
    return positions != NULL;
}

bool site_list_places(site *site, const study *study, GError **error)
{
    site->places = g_array_new(false, false, sizeof(place));
    if (!site->files)
        return list_from_table(site, study, error);
    json_auto_t *answer = ask(study, site->subject, "places", error);
    if (!answer)
        return false;
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(json_get_text(answer, "places", ""), &size);
    g_array_append_vals(site->places, bytes, (guint)(size / sizeof(place)));
    /* The answer is from a process that may have run users' code. */
    bool is_sound = site->places->len == site->subject->about->rows;
    for (guint row = 0; is_sound && row < site->places->len; row++)
        is_sound = box_holds(EVERYWHERE, site_place(site, row));
    return is_sound || fail(error, ERROR_INPUT, "%s gave a list of places that is not its own.", site->name);
}

bool sites_measure(const GPtrArray *sites, const study *study, table_use use, GError **error)
{
    size_t total = 0;
    for (guint i = 0; i < sites->len; i++) {
        const site *site = sites->pdata[i];
        if (rows_to_measure(site) == 0)
            return fail(error, ERROR_INPUT, "No place in %s is within the chosen area and fraction.", site->name);
        total += rows_to_measure(site);
    }
    if (total > SITES_MAX_PLACES)
        return fail(error, ERROR_TOO_LARGE, "That is %s places, and the most is %s. Choose an area or a fraction.",
                    count_text(total).text, count_text(SITES_MAX_PLACES).text);
    study->sampler->expect(study->sampler, total);
    for (guint i = 0; i < sites->len; i++) {
        site *site = sites->pdata[i];
        site->measured = measure(site, study, PLACE_COLUMNS, site->files ? use : TABLE_WORKING, error);
        if (!site->measured)
            return false;
    }
    return true;
}
