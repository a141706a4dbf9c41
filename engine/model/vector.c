#include "model/vector.h"

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "model/settings.h"

#include <string.h>

bool vector_is_one(const json_t *described)
{
    return g_str_equal(json_get_text(described, "type", ""), "vector");
}

/* The member is a list, or one number for all. */
static double number_of(const json_t *described, const char *key, size_t index, double fallback)
{
    const json_t *member = json_object_get(described, key);
    const json_t *own = json_is_array(member) ? json_array_get(member, index) : member;
    return json_is_number(own) ? json_number_value(own) : json_is_array(member) ? NAN : fallback;
}

bool vector_parse(const json_t *described, GArray *parameters, GStringChunk *names, GError **error)
{
    const char *name = json_get_text(described, "name", "");
    gint64 length = json_get_integer(described, "length", 0);
    if (length < 1 || length > MAX_VECTOR_LENGTH)
        return fail(error, ERROR_TOO_LARGE, "The vector \"%s\" must have from 1 to %d numbers, not %ld.", name,
                    MAX_VECTOR_LENGTH, length);
    for (size_t i = 0; i < (size_t)length; i++) {
        g_autofree char *own_name = g_strdup_printf("%s[%zu]", name, i);
        parameter element = {g_string_chunk_insert(names, own_name),
                             PARAMETER_REAL,
                             .held = json_get_flag(described, "held"),
                             .declared = json_get_text(described, "declared", name),
                             .json = described,
                             .vector = name,
                             .index = i,
                             .length = (size_t)length,
                             .mean = number_of(described, "mean", i, 0),
                             .sd = number_of(described, "sd", i, 0)};
        bool is_normal = element.sd > 0;
        element.min = is_normal ? element.mean - NORMAL_PRIOR_REACH * element.sd
                                : number_of(described, json_object_get(described, "lows") ? "lows" : "min", i, NAN);
        element.max = is_normal ? element.mean + NORMAL_PRIOR_REACH * element.sd
                                : number_of(described, json_object_get(described, "highs") ? "highs" : "max", i, NAN);
        element.initial =
            number_of(described, "default", i, is_normal ? element.mean : (element.min + element.max) / 2);
        if (!(element.min <= element.initial && element.initial <= element.max) || !isfinite(element.max - element.min))
            return fail(error, ERROR_INPUT,
                        "%s needs bounds with the lower first, or a positive sd, and a default within them.", own_name);
        g_array_append_val(parameters, element);
    }
    return true;
}

static bool are_all_equal(const json_t *list)
{
    for (size_t i = 1; i < json_array_size(list); i++)
        if (!json_equal(json_array_get(list, i), json_array_get(list, 0)))
            return false;
    return true;
}

json_t *vector_describe(const parameter *first)
{
    json_auto_t *lows = json_array();
    json_auto_t *highs = json_array();
    json_auto_t *initials = json_array();
    double min = INFINITY;
    double max = -INFINITY;
    for (const parameter *each = first; each < first + first->length; each++) {
        json_array_append_new(lows, json_measure(each->min));
        json_array_append_new(highs, json_measure(each->max));
        json_array_append_new(initials, json_measure(each->initial));
        min = fmin(min, each->min);
        max = fmax(max, each->max);
    }
    json_t *described =
        json_pack("{s:s, s:s, s:I, s:o, s:o, s:O*, s:O*, s:O, s:n, s:b}", "name", first->declared, "type", "vector",
                  "length", (json_int_t)first->length, "min", json_measure(min), "max", json_measure(max), "lows",
                  are_all_equal(lows) ? NULL : lows, "highs", are_all_equal(highs) ? NULL : highs, "default",
                  are_all_equal(initials) ? json_array_get(initials, 0) : initials, "choices", "held", first->held);
    if (first->sd > 0) {
        json_copy_member(described, first->json, "mean");
        json_copy_member(described, first->json, "sd");
    }
    return described;
}

static json_t *read_text(const parameter *first, const char *text)
{
    json_t *numbers = json_array();
    guint64 draw;
    if (g_str_has_prefix(text, "random:") &&
        g_ascii_string_to_unsigned(text + strlen("random:"), 10, 0, G_MAXUINT64, &draw, NULL)) {
        rng random = rng_new(draw, 'v');
        for (size_t i = 0; i < first->length; i++)
            json_array_append_new(numbers, json_real(setting_at_share(first + i, rng_unit(&random))));
        return numbers;
    }
    g_auto(GStrv) words = g_strsplit_set(text, ",[] ", -1);
    for (char **word = words; *word; word++) {
        double number;
        if (**word)
            json_array_append_new(numbers, text_to_number(*word, &number) ? json_real(number) : json_string(*word));
    }
    return numbers;
}

bool vector_setting_from_json(const parameter *first, const json_t *json, double *values, GError **error)
{
    json_auto_t *list = json_is_string(json) ? read_text(first, json_string_value(json)) : json_incref((json_t *)json);
    if (!json_is_number(list) && json_array_size(list) != first->length)
        return fail(error, ERROR_INPUT,
                    "\"%s\" must be a list of %zu numbers, one number for all, or random:N. This has %zu.",
                    first->vector, first->length, json_array_size(list));
    for (size_t i = 0; i < first->length; i++)
        if (!setting_from_json(first + i, json_array_get(list, i) ?: list, values + i, error))
            return false;
    return true;
}
