#include "base/options.h"

#include "base/error.h"
#include "base/names.h"
#include "base/seed.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *schema_type;
    const char *expected;
} TYPES[] = {
    [OPTION_INTEGER] = {"integer", "a whole number"},
    [OPTION_NUMBER] = {"number", "a number"},
    [OPTION_FLAG] = {"boolean", "true or false"},
    [OPTION_TEXT] = {"string", "text"},
    [OPTION_CHOICE] = {"string", "text"},
    [OPTION_NAMES] = {"array", "a list of names"},
    [OPTION_TEXTS] = {"array", "a list of texts"},
    [OPTION_SEED] = {NULL, "a whole number or text"},
    [OPTION_SEEDS] = {"array", "a list of seeds"},
    [OPTION_ASSIGNMENTS] = {"object", "an object of names and values"},
    [OPTION_LIST] = {"array", "a list"},
    [OPTION_OBJECT] = {"object", "an object"},
};

static bool is_numeric(const option *option)
{
    return option->type == OPTION_INTEGER || option->type == OPTION_NUMBER;
}

static bool is_list_of_text(const option *option)
{
    return option->type == OPTION_NAMES || option->type == OPTION_TEXTS || option->type == OPTION_SEEDS;
}

static bool holds_only_names(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_string(json_array_get(list, i)) && !json_is_number(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

/* Seeds and a parameter's values are names too, which a script will give as numbers. */
static json_t *spell_out(const json_t *names)
{
    json_t *spelled = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *name = json_array_get(names, i);
        json_array_append_new(spelled, json_is_string(name) ? json_incref(name)
                                       : json_is_integer(name)
                                           ? json_sprintf("%lld", json_integer_value(name))
                                           : json_string(number_text(json_number_value(name)).text));
    }
    return spelled;
}

static bool has_type(const option *option, const json_t *value)
{
    switch (option->type) {
    case OPTION_INTEGER:
        return json_is_number(value) && json_number_value(value) == floor(json_number_value(value));
    case OPTION_NUMBER:
        return json_is_number(value);
    case OPTION_FLAG:
        return json_is_boolean(value);
    case OPTION_TEXT:
    case OPTION_CHOICE:
        return json_is_string(value);
    case OPTION_SEED:
        return json_is_string(value) || json_is_number(value);
    case OPTION_NAMES:
    case OPTION_TEXTS:
    case OPTION_SEEDS:
        return holds_only_names(value);
    case OPTION_LIST:
        return json_is_array(value);
    default:
        return json_is_object(value);
    }
}

static json_t *check_value(const option *option, json_t *value, GError **error)
{
    if (!has_type(option, value))
        return fail_null(error, ERROR_USAGE, "\"%s\" must be %s.", option->name, TYPES[option->type].expected);
    if (is_numeric(option)) {
        double number = json_number_value(value);
        if (number < option->min || number > option->max)
            return fail_null(error, ERROR_INPUT, "\"%s\" must be from %s to %s, not %s.", option->name,
                             number_text(option->min).text, number_text(option->max).text, number_text(number).text);
        return json_measure(number);
    }
    if (option->type == OPTION_SEED) {
        typed_seed seed;
        return seed_from_json(value, &seed, error) ? seed_to_json(&seed) : NULL;
    }
    if (option->type == OPTION_CHOICE) {
        g_autoptr(GPtrArray) choices = names_from_list(option->choices);
        int chosen = names_require(json_string_value(value), choices, option->name, error);
        return chosen < 0 ? NULL : json_string(option->choices[chosen]);
    }
    size_t length =
        json_is_string(value) ? (size_t)g_utf8_strlen(json_string_value(value), -1) : json_array_size(value);
    if (option->max > 0 && (double)length > option->max)
        return fail_null(error, ERROR_INPUT, "\"%s\" may have at most %.0f %s, not %zu.", option->name, option->max,
                         json_is_string(value) ? "characters" : "items", length);
    return is_list_of_text(option) ? spell_out(value) : json_incref(value);
}

const option *options_require(const option *const *lists, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (; *lists; lists++)
        for (const option *each = *lists; each->name; each++) {
            g_ptr_array_add(names, (char *)each->name);
            g_ptr_array_add(options, (option *)each);
        }
    g_autoptr(GError) unknown = NULL;
    int found = names_require(name, names, "option", &unknown);
    return found < 0 ? fail_null(error, ERROR_USAGE, "%s", unknown->message) : options->pdata[found];
}

/* A script may give names and assignments as on the command line: "a,b", "a=1" or ["a=1", "b=2"]. */
static json_t *read_as_typed(const option *option, json_t *value, GError **error)
{
    bool is_typed = option->type == OPTION_ASSIGNMENTS
                        ? json_is_string(value) || json_is_string(json_array_get(value, 0))
                        : is_list_of_text(option) && json_is_string(value);
    if (!is_typed)
        return json_incref(value);
    json_auto_t *texts = json_is_array(value) ? json_incref(value) : json_pack("[O]", value);
    json_auto_t *read = json_object();
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        if (!option_add_typed(option, text ? text : "", read, error))
            return NULL;
    }
    return json_incref(json_object_get(read, option->name));
}

static bool count_seeds(const option *const *lists, const json_t *seeds, json_t *checked, GError **error)
{
    g_auto(seed_list) list = {0};
    if (!seed_list_from_json(&list, seeds, error))
        return false;
    const option *samples = options_require(lists, "samples", NULL);
    if ((double)list.count < samples->min || (double)list.count > samples->max)
        return fail(error, ERROR_INPUT, "This takes from %s to %s seeds, not %s.",
                    count_text((guint64)samples->min).text, count_text((guint64)samples->max).text,
                    count_text(list.count).text);
    if (json_get_integer(checked, "samples", (gint64)list.count) != (gint64)list.count)
        return fail(error, ERROR_USAGE, "There is a sample for each of the \"seeds\", so leave \"samples\" out.");
    return json_object_set_new(checked, "samples", json_integer((json_int_t)list.count)) == 0;
}

json_t *options_check(const option *const *lists, const json_t *given, GError **error)
{
    if (!json_is_object(given))
        return fail_null(error, ERROR_USAGE, "The options must be a JSON object.");
    json_auto_t *checked = json_object();
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)given, name, value) {
        const option *option = options_require(lists, name, error);
        if (!option)
            return NULL;
        json_auto_t *read = read_as_typed(option, value, error);
        if (!read ||
            (!json_is_null(read) && json_object_set_new(checked, option->name, check_value(option, read, error)) < 0))
            return NULL;
    }
    const option *seeds = json_object_get(checked, "seeds") ? options_require(lists, "seeds", NULL) : NULL;
    if (seeds && seeds->type == OPTION_SEEDS && !count_seeds(lists, json_object_get(checked, "seeds"), checked, error))
        return NULL;
    for (; *lists; lists++)
        for (const option *each = *lists; each->name; each++) {
            if (json_object_get(checked, each->name))
                continue;
            if (each->required)
                return fail_null(error, ERROR_USAGE, "\"%s\" is needed. %s", each->name, each->help);
            if (each->fallback && !option_add_typed(each, each->fallback, checked, error))
                return NULL;
        }
    return json_incref(checked);
}

static json_t *member_or_new(json_t *object, const char *name, json_t *(*make)(void))
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, make());
    return json_object_get(object, name);
}

static void add_names(json_t *list, const char *text)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++)
        if (*g_strstrip(*name))
            json_array_append_new(list, json_text(*name));
}

static bool add_assignment(const option *option, json_t *assignments, const char *text, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) sides = g_strsplit(valid, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail(error, ERROR_USAGE, "\"%s\" takes NAME=VALUE, not \"%s\".", option->name, valid);
    double number;
    json_t *value = text_to_number(sides[1], &number) ? json_measure(number) : json_string(g_strstrip(sides[1]));
    json_object_set_new(assignments, g_strstrip(sides[0]), value);
    return true;
}

bool option_add_typed(const option *option, const char *text, json_t *given, GError **error)
{
    double number;
    typed_seed seed;
    switch (option->type) {
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        if (!text_to_number(text, &number))
            return fail(error, ERROR_USAGE, "\"%s\" must be %s, not \"%s\".", option->name,
                        TYPES[option->type].expected, text);
        return json_object_set_new(given, option->name, json_measure(number)) == 0;
    case OPTION_FLAG:
        if (!g_str_equal(text, "true") && !g_str_equal(text, "false"))
            return fail(error, ERROR_USAGE, "\"%s\" must be true or false, not \"%s\".", option->name, text);
        return json_object_set_new(given, option->name, json_boolean(g_str_equal(text, "true"))) == 0;
    case OPTION_TEXT:
    case OPTION_CHOICE:
        return json_object_set_new(given, option->name, json_text(text)) == 0;
    case OPTION_SEED:
        return seed_parse(text, &seed, error) && json_object_set_new(given, option->name, seed_to_json(&seed)) == 0;
    case OPTION_NAMES:
    case OPTION_SEEDS:
        add_names(member_or_new(given, option->name, json_array), text);
        return true;
    case OPTION_TEXTS:
        json_array_append_new(member_or_new(given, option->name, json_array), json_text(text));
        return true;
    case OPTION_ASSIGNMENTS:
        return add_assignment(option, member_or_new(given, option->name, json_object), text, error);
    default:
        /* It may name a file, for whoever takes the option to read. */
        if (option->type == OPTION_LIST && !strchr(text, '{') && *text != '[')
            return json_object_set_new(given, option->name, json_text(text)) == 0;
        return json_object_set_new(given, option->name, json_parse(text, strlen(text), option->name, error)) == 0;
    }
}

static json_t *option_schema(const option *option)
{
    json_t *type = option->type == OPTION_SEED ? json_pack("[s, s]", "integer", "string")
                                               : json_string(TYPES[option->type].schema_type);
    json_t *schema = json_pack("{s:o, s:s}", "type", type, "description", option->help);
    if (is_numeric(option)) {
        json_object_set_new(schema, "minimum", json_measure(option->min));
        json_object_set_new(schema, "maximum", json_measure(option->max));
    }
    if (is_list_of_text(option))
        json_object_set_new(schema, "items", json_pack("{s:s}", "type", "string"));
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        json_array_append_new(member_or_new(schema, "enum", json_array), json_string(*choice));
    json_auto_t *defaults = json_object();
    if (option->fallback && option_add_typed(option, option->fallback, defaults, NULL))
        json_object_set(schema, "default", json_object_get(defaults, option->name));
    return schema;
}

json_t *options_schema(const option *const *lists)
{
    json_t *schema = json_pack("{s:s, s:b, s:{}}", "type", "object", "additionalProperties", false, "properties");
    for (; *lists; lists++)
        for (const option *each = *lists; each->name; each++) {
            json_object_set_new(json_object_get(schema, "properties"), each->name, option_schema(each));
            if (each->required)
                json_array_append_new(member_or_new(schema, "required", json_array), json_string(each->name));
        }
    return schema;
}
