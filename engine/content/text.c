/* Text as content: names, quests and poems. */
#include "content/values.h"

#include <string.h>
#include <xxhash.h>

enum { CHARACTERS, WORDS, LINES, WORD_LENGTH, DISTINCT_WORDS, CHARACTER_ENTROPY, METRIC_COUNT };

static const metric METRICS[] = {
    [CHARACTERS] = {"characters", "How many characters there are.", 0, NAN, true},
    [WORDS] = {"words", "How many words there are: runs of letters and digits, with any inner ' or -.", 0, NAN, true},
    [LINES] = {"lines", "How many lines there are.", 0, NAN, false},
    [WORD_LENGTH] = {"word_length", "The mean number of characters in a word.", 0, NAN, true},
    [DISTINCT_WORDS] = {"distinct_words", "The number of different words, as a share of all the words.", 0, 1, true},
    [CHARACTER_ENTROPY] = {"character_entropy", "The entropy of the characters' shares, in bits.", 0, NAN, true},
    {NULL},
};

static rf_text *text_new(rf_sample *sample, const char *given)
{
    g_autofree char *valid = g_strchomp(g_utf8_make_valid(given, -1));
    rf_text *made = arena_new(&sample->arena, rf_text, 1);
    made->text = memcpy(arena_alloc(&sample->arena, strlen(valid) + 1), valid, strlen(valid) + 1);
    return made;
}

rf_text *rf_text_new(rf_sample *sample, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return text_new(sample, text);
}

static GArray *add_metrics(json_t *description, const content_traits *traits)
{
    return content_add_stock_metrics(description, METRICS);
}

static bool is_letter(const char *at)
{
    return g_unichar_isalnum(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at));
}

static const char *end_of_word(const char *at)
{
    while (is_letter(at) ||
           ((*at == '-' || *at == '\'' || g_str_has_prefix(at, "’")) && is_letter(g_utf8_next_char(at))))
        at = g_utf8_next_char(at);
    return at;
}

static void measure_words(const char *text, double *values)
{
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double letters = 0;
    while (*text) {
        const char *end = is_letter(text) ? end_of_word(text) : g_utf8_next_char(text);
        if (is_letter(text)) {
            g_hash_table_add(words, g_utf8_casefold(text, end - text));
            letters += (double)g_utf8_strlen(text, end - text);
            values[WORDS]++;
        }
        text = end;
    }
    values[WORD_LENGTH] = letters / values[WORDS];
    values[DISTINCT_WORDS] = g_hash_table_size(words) / values[WORDS];
}

static int compare_characters(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

static void measure_characters(const char *text, double *values)
{
    long count;
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(text, -1, &count);
    qsort(characters, (size_t)count, sizeof *characters, compare_characters);
    values[CHARACTERS] = (double)count;
    values[LINES] = count > 0;
    for (long first = 0, end = 1; first < count; first = end++) {
        while (end < count && characters[end] == characters[first])
            end++;
        double share = (double)(end - first) / (double)count;
        values[CHARACTER_ENTROPY] -= share * log2(share);
        values[LINES] += characters[first] == '\n' ? (double)(end - first) : 0;
    }
}

static double measure(rf_sample *sample, const void *data, const GArray *list, size_t index, void **values)
{
    if (!*values) {
        *values = arena_new0(&sample->arena, double, METRIC_COUNT);
        measure_words(((const rf_text *)data)->text, *values);
        measure_characters(((const rf_text *)data)->text, *values);
    }
    return ((double *)*values)[g_array_index(list, int, index)];
}

static json_t *to_json(const void *data)
{
    return json_text(((const rf_text *)data)->text);
}

static json_t *draw(rf_sample *sample, const void *data)
{
    return json_pack("{s:s, s:o}", "kind", "text", "text", to_json(data));
}

static uint64_t hash(const void *data)
{
    return XXH3_64bits(((const rf_text *)data)->text, strlen(((const rf_text *)data)->text));
}

static const void *read_text(rf_sample *sample, const json_t *value)
{
    if (json_is_string(value))
        return text_new(sample, json_string_value(value));
    for (size_t i = 0; i < MAX(json_array_size(value), !json_is_array(value)); i++)
        if (!json_is_string(json_array_get(value, i)))
            value_refuse(sample, value, "text");
    g_autoptr(GString) lines = g_string_new("");
    for (size_t i = 0; i < json_array_size(value); i++)
        g_string_append_printf(lines, "%s\n", json_string_value(json_array_get(value, i)));
    return text_new(sample, lines->str);
}

const content_kind TEXT_CONTENT = {"text", add_metrics, measure, draw, hash, .read = read_text, .to_json = to_json};
