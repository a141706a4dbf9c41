#include "base/json.h"

#include "base/error.h"

#include <math.h>

static const double LARGEST_EXACT_INTEGER = 0x1p53;

static bool is_whole(double value)
{
    return value == floor(value) && fabs(value) <= LARGEST_EXACT_INTEGER;
}

json_t *json_measure(double value)
{
    if (!isfinite(value))
        return json_null();
    return is_whole(value) ? json_integer((json_int_t)value) : json_real(value);
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

const char *json_get_text(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

double json_get_number(const json_t *object, const char *key, double fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

gint64 json_get_integer(const json_t *object, const char *key, gint64 fallback)
{
    double value = json_get_number(object, key, NAN);
    return is_whole(value) ? (gint64)value : fallback;
}

bool json_get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

void json_copy_member(json_t *to, const json_t *from, const char *key)
{
    json_t *value = json_object_get(from, key);
    if (value)
        json_object_set(to, key, value);
}

json_t *json_parse(const char *text, size_t length, const char *what, GError **error)
{
    json_error_t problem;
    json_t *value = json_loadb(text ? text : "", length, JSON_DECODE_ANY, &problem);
    if (!value)
        return fail_null(error, ERROR_INPUT, "%s is not valid JSON: %s (line %d, column %d)", what, problem.text,
                         problem.line, problem.column);
    return value;
}

char *json_to_text(const json_t *value)
{
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
}

json_t *json_bytes(const void *bytes, size_t size)
{
    g_autofree char *base64 = g_base64_encode(bytes, size);
    return json_string_nocheck(base64);
}
