#include "analyses/design.h"

#include "base/error.h"
#include "model/settings.h"

static bool add_row(batch *rows, json_t *row, const json_t *set, GError **error)
{
    if (!json_is_object(row))
        return fail(error, ERROR_INPUT, "It must be an object, like {\"seed\": 7}.");
    typed_seed seed = seed_of_number((gint64)rows->rows + 1);
    json_auto_t *given = set ? json_deep_copy(set) : json_object();
    const char *name;
    json_t *value;
    json_object_foreach(row, name, value) {
        if (g_ascii_strcasecmp(name, "seed") == 0 && !seed_from_json(value, &seed, error))
            return false;
        if (g_ascii_strcasecmp(name, "seed") != 0 && !description_is_reserved(name) &&
            !description_has_metric(rows->about->json, name))
            json_object_set(given, name, value);
    }
    settings chosen;
    if (!settings_from_json(rows->about, given, &chosen, NULL, error))
        return false;
    batch_add_row(rows, seed, chosen.values);
    return true;
}

bool design_add_rows(batch *rows, const json_t *design, const json_t *set, GError **error)
{
    if (rows->about->rows > 0)
        return fail(error, ERROR_USAGE, "A design needs a generator, and not files.");
    for (size_t i = 0; i < json_array_size(design); i++)
        if (!add_row(rows, json_array_get(design, i), set, error)) {
            g_prefix_error(error, "Row %zu of the design: ", i + 1);
            return false;
        }
    return rows->rows > 0 || fail(error, ERROR_INPUT, "The design has no rows.");
}
