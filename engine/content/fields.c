#include "content/fields.h"

#include "base/category.h"
#include "base/text.h"

#include <string.h>

enum { DEEPEST_FIELD = 3, MOST_FIELDS = 256, LONGEST_CATEGORY = 48, MOST_CHOICES = 64, LONGEST_KEPT_TEXT = 200 };

static void flatten(json_t *flat, const json_t *object, const char *prefix, int depth)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        g_autofree char *name = g_strconcat(prefix, key,
                                            json_is_array(value)    ? "_count"
                                            : json_is_object(value) ? "."
                                                                    : "",
                                            NULL);
        if (json_is_object(value) && depth < DEEPEST_FIELD)
            flatten(flat, value, name, depth + 1);
        else if (!json_is_object(value) && *name && strlen(name) < MAX_NAME_BYTES / 2)
            json_object_set_new(flat, name,
                                json_is_array(value) ? json_integer((json_int_t)json_array_size(value))
                                                     : json_incref(value));
    }
}

void fields_flatten(json_t *flat, const json_t *object)
{
    flatten(flat, object, "", 1);
}

static void count_text_seen(json_t *fields, const char *key, const char *text)
{
    if (!json_object_get(fields, key) && json_object_size(fields) < MOST_FIELDS)
        json_object_set_new(fields, key, json_object());
    json_t *texts = json_object_get(fields, key);
    if (text)
        json_object_set_new(texts, text, json_integer(json_get_integer(texts, text, 0) + 1));
}

void fields_learn(json_t *fields, const json_t *flat)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)flat, key, value)
        count_text_seen(fields, key, json_string_value(value));
}

void fields_declare(json_t *fields, const char *declaration)
{
    g_autofree char *valid = g_utf8_make_valid(declaration, -1);
    g_auto(GStrv) words = g_strsplit_set(valid, "=|", -1);
    for (size_t i = 0; words[i]; i++)
        count_text_seen(fields, g_strstrip(words[0]), i > 0 ? g_strstrip(words[i]) : NULL);
}

static int by_frequency(const void *one, const void *other, void *texts)
{
    const char *first = *(const char *const *)one;
    const char *second = *(const char *const *)other;
    return (int)(json_get_integer(texts, second, 0) - json_get_integer(texts, first, 0));
}

/* The commonest first. NULL if most are long. */
static json_t *choices_of(const json_t *texts)
{
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    const char *text;
    json_t *unused;
    json_object_foreach((json_t *)texts, text, unused)
        if (g_utf8_strlen(text, -1) <= LONGEST_CATEGORY && !strchr(text, '\n') && !g_str_equal(text, OTHER_CATEGORY))
            g_ptr_array_add(listed, (char *)text);
    if (2 * listed->len <= json_object_size(texts))
        return NULL;
    g_ptr_array_sort_with_data(listed, by_frequency, (json_t *)texts);
    json_t *choices = json_array();
    for (guint i = 0; i < MIN(listed->len, MOST_CHOICES); i++)
        json_array_append_new(choices, json_string(listed->pdata[i]));
    json_array_append_new(choices, json_string(OTHER_CATEGORY));
    return choices;
}

field field_new(const char *key, const json_t *texts, const char *help)
{
    field made = {key, {description_is_reserved(key) ? g_strconcat(key, "_value", NULL) : key, help, NAN, NAN, true}};
    if (json_object_size(texts) == 0)
        return made;
    made.about.choices = choices_of(texts);
    made.about.name = made.about.choices ? made.about.name : NULL;
    made.about.min = 0;
    made.about.max = (double)json_array_size(made.about.choices) - 2;
    return made;
}

double category_measure(const metric *about, const char *text, rf_sample *sample)
{
    for (size_t i = 0; i < json_array_size(about->choices); i++)
        if (g_str_equal(json_string_value(json_array_get(about->choices, i)), text))
            return (double)i;
    g_autofree char *kept = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_KEPT_TEXT));
    sample->categories = sample->categories ?: sample_keep(sample, json_object());
    json_object_set_new(sample->categories, about->name, json_string(kept));
    return category_unlisted(about->choices, kept);
}

double field_measure(const field *field, const json_t *flat, rf_sample *sample)
{
    const json_t *value = json_object_get(flat, field->key);
    if (!value || json_is_null(value))
        return NAN;
    if (field->about.choices) {
        g_autofree char *spelled = json_is_string(value) ? NULL : json_to_text(value);
        return category_measure(&field->about, spelled ?: json_string_value(value), sample);
    }
    if (json_is_string(value))
        sample_remark(sample,
                      "\"%s\" is text in some samples, but was not in the first ones, so there it is undefined.",
                      field->key);
    return json_is_string(value) ? NAN : json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}

void fields_notice_others(const json_t *fields, const json_t *flat, rf_sample *sample)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)flat, key, value)
        if (!json_object_get(fields, key) && !json_is_null(value))
            sample_remark(sample,
                          "Some samples have \"%s\", which the first ones lacked, so it has no column. Give it to "
                          "every sample, if only as null.",
                          key);
}
