#include "model/exposure.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "model/code/c_project.h"

#include <math.h>
#include <string.h>

static const char ENTRY[] = "^(?:([^=:]+?)\\s*=\\s*)?([^=:\\s]+)\\s*(?::\\s*([^=:]+?)\\s*:\\s*([^=:]+))?$";

static json_t *parse_choice(const char *text, const char *colon, GError **error);

static json_t *parse_entry(const char *text, GError **error)
{
    const char *colon = strchr(text, ':');
    if (colon && colon == strrchr(text, ':') && strchr(colon, '|'))
        return parse_choice(text, colon, error);
    g_auto(GStrv) parts = g_regex_split_simple(ENTRY, text, 0, 0);
    guint count = g_strv_length(parts);
    double min = NAN;
    double max = NAN;
    bool has_bounds = count > 5;
    if (count < 4 || (has_bounds && (!text_to_number(parts[3], &min) || !text_to_number(parts[4], &max))))
        return fail_null(error, ERROR_USAGE, "\"%.100s\" is not of the form VARIABLE:MIN:MAX or NAME=VARIABLE:MIN:MAX.",
                         text);
    if (min > max)
        return fail_null(error, ERROR_USAGE, "In \"%.100s\", give the lower bound first.", text);
    const char *type = !has_bounds ? "bool" : strpbrk(parts[3], ".eE") || strpbrk(parts[4], ".eE") ? "float" : "int";
    return json_pack("{s:o, s:o, s:s, s:o, s:o}", "name", json_text(*parts[1] ? parts[1] : parts[2]), "variable",
                     json_text(parts[2]), "type", type, "min", json_measure(min), "max", json_measure(max));
}

static json_t *parse_choice(const char *text, const char *colon, GError **error)
{
    g_autofree char *named = g_strndup(text, (size_t)(colon - text));
    json_t *entry = parse_entry(named, error);
    if (!entry)
        return NULL;
    json_t *kept = json_array();
    g_auto(GStrv) choices = g_strsplit(colon + 1, "|", -1);
    for (char **choice = choices; *choice; choice++)
        json_array_append_new(kept, json_text(g_strstrip(*choice)));
    json_object_update_new(entry, json_pack("{s:s, s:o}", "type", "choice", "kept", kept));
    return entry;
}

json_t *exposure_parse(const char *text, GError **error)
{
    json_auto_t *parameters = json_array();
    g_auto(GStrv) entries = g_strsplit(text, ",", -1);
    for (char **entry = entries; *entry; entry++)
        if (*g_strstrip(*entry) && json_array_append_new(parameters, parse_entry(*entry, error)) < 0)
            return NULL;
    return json_incref(parameters);
}

static void append_bound(GString *text, double bound, bool is_real)
{
    number_digits digits = number_text(bound);
    g_string_append_printf(text, ":%s%s", digits.text, is_real && !strpbrk(digits.text, ".eE") ? ".0" : "");
}

char *exposure_to_text(const json_t *parameters, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *each = json_array_get(parameters, i);
        const char *variable = json_get_text(each, "variable", json_get_text(each, "name", ""));
        const char *name = json_get_text(each, "name", variable);
        const char *type = json_get_text(each, "type", "");
        if (!*name || !*variable || strpbrk(name, ",=:") || strpbrk(variable, ",=:"))
            return fail_null(error, ERROR_USAGE,
                             "Each parameter needs a variable and a name, without commas, colons or equals signs.");
        g_string_append(text, i > 0 ? ", " : "");
        if (!g_str_equal(name, variable))
            g_string_append_printf(text, "%s=", name);
        g_string_append(text, variable);
        const json_t *kept = json_object_get(each, "kept");
        for (size_t j = 0; j < json_array_size(kept); j++)
            g_string_append_printf(text, "%c%s", j ? '|' : ':', json_string_value(json_array_get(kept, j)) ?: "");
        if (!g_str_equal(type, "bool") && !g_str_equal(type, "choice") &&
            json_is_number(json_object_get(each, "min"))) {
            append_bound(text, json_get_number(each, "min", NAN), g_str_equal(type, "float"));
            append_bound(text, json_get_number(each, "max", NAN), g_str_equal(type, "float"));
        }
    }
    return g_string_free(g_steal_pointer(&text), false);
}

bundle *exposure_apply(bundle *files, const char *text)
{
    if (bundle_without_additions(files) != files) {
        g_autoptr(bundle) inner = exposure_apply(bundle_without_additions(files), text);
        return bundle_with_additions(inner, files->members->pdata[1]);
    }
    if (g_str_equal(json_get_text(files->options, "expose", ""), text ? text : ""))
        return bundle_ref(files);
    bundle *changed = bundle_copy(files);
    json_object_del(changed->options, "expose");
    if (text && *text)
        json_object_set_new(changed->options, "expose", json_text(text));
    return bundle_seal(changed);
}

bundle *exposure_of_everything(bundle *files)
{
    bundle *bare = exposure_apply(bundle_without_additions(files), NULL);
    if (!c_project_claims(bare))
        return bare;
    bundle *marked = bundle_copy(bare);
    bundle_unref(bare);
    json_object_set_new(marked->options, "lists_constants", json_true());
    return bundle_seal(marked);
}

bool exposure_needs_constants(const bundle *files)
{
    return json_get_flag(files->options, "lists_constants") || *json_get_text(files->options, "expose", "");
}

bool exposure_wants(const bundle *files, const char *variable)
{
    json_auto_t *exposed = exposure_parse(json_get_text(files->options, "expose", ""), NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(exposed); i++)
        g_ptr_array_add(names, (char *)json_get_text(json_array_get(exposed, i), "variable", ""));
    return json_get_flag(files->options, "lists_constants") || names_find(variable, names) >= 0;
}

double exposure_value(const json_t *described, double setting)
{
    const json_t *values = json_object_get(described, "values");
    return values ? json_number_value(json_array_get(values, (size_t)setting)) : setting;
}

int exposure_find(const json_t *variables, const char *name)
{
    for (size_t i = 0; i < json_array_size(variables); i++)
        if (g_str_equal(json_get_text(json_array_get(variables, i), "name", ""), name))
            return (int)i;
    return -1;
}

int exposure_require(const json_t *variables, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(variables); i++)
        g_ptr_array_add(names, (char *)json_get_text(json_array_get(variables, i), "name", ""));
    for (size_t i = 0; names_find(name, names) < 0 && i < json_array_size(variables); i++)
        if (g_str_equal(json_get_text(json_array_get(variables, i), "long_name", ""), name))
            return (int)i;
    return names_require(name, names, "unannotated variable", error);
}

double exposure_swept_value(const json_t *sweep, gint64 seed)
{
    size_t position = (size_t)((seed - 1) / json_get_integer(sweep, "seeds", 1));
    return json_number_value(json_array_get(json_object_get(sweep, "values"), position));
}
