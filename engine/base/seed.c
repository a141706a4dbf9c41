#include "base/seed.h"

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

#include <string.h>
#include <zlib.h>

static const gint64 LARGEST_EXACT = ((gint64)1 << 53) - 1;

/* Wide enough for signed and unsigned seeds alike. */
typedef __int128 wide;

static bool parse_integer(const char *text, wide *number)
{
    gint64 negative;
    guint64 positive;
    if (*text == '-' ? !g_ascii_string_to_signed(text, 10, G_MININT64, 0, &negative, NULL)
                     : !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &positive, NULL))
        return false;
    *number = *text == '-' ? (wide)negative : (wide)positive;
    return true;
}

static typed_seed seed_of_integer(wide number)
{
    typed_seed seed = {(gint64)number};
    if (number < -LARGEST_EXACT || number > LARGEST_EXACT)
        g_snprintf(seed.spelling, sizeof seed.spelling, number < 0 ? "%ld" : "%lu", seed.number);
    return seed;
}

static bool is_word(const char *text)
{
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isalnum(text[i]) && text[i] != '_' && (text[i] != '-' || i == 0 || i + 1 == length))
            return false;
    return length > 0;
}

bool seed_parse(const char *text, typed_seed *seed, GError **error)
{
    wide number;
    bool is_integer = parse_integer(text, &number);
    if (strlen(text) > LONGEST_SEED || !(is_integer || is_word(text)))
        return fail(error, ERROR_INPUT,
                    "\"%.80s\" is not a seed. A seed is a 64-bit integer, or up to %d letters, digits, _ and inner -.",
                    text, LONGEST_SEED);
    *seed = seed_of_integer(is_integer ? number : (wide)crc32(0, (const Bytef *)text, (uInt)strlen(text)));
    if (!g_str_equal(seed_text(*seed).spelling, text))
        g_strlcpy(seed->spelling, text, sizeof seed->spelling);
    return true;
}

bool seed_from_json(const json_t *json, typed_seed *seed, GError **error)
{
    double real = json_real_value(json);
    if (json_is_string(json))
        return seed_parse(json_string_value(json), seed, error);
    if (!json_is_number(json) || real != floor(real) || fabs(real) > (double)LARGEST_EXACT)
        return fail(error, ERROR_INPUT, "A seed is a whole number or text. Give a very large number as text.");
    *seed = seed_of_integer(json_is_integer(json) ? json_integer_value(json) : (gint64)real);
    return true;
}

json_t *seed_to_json(const typed_seed *seed)
{
    return *seed->spelling ? json_string(seed->spelling) : json_integer(seed->number);
}

typed_seed seed_get(const json_t *object, const char *key)
{
    typed_seed seed = {1};
    seed_from_json(json_object_get(object, key), &seed, NULL);
    return seed;
}

typed_seed seed_text(typed_seed seed)
{
    if (!*seed.spelling)
        g_snprintf(seed.spelling, sizeof seed.spelling, "%ld", seed.number);
    return seed;
}

bool seed_is_text(const typed_seed *seed)
{
    return *seed->spelling && !parse_integer(seed->spelling, &(wide){0});
}

typed_seed seed_after(const typed_seed *seed, guint count)
{
    wide number;
    typed_seed next = *seed;
    if (count > 0 && parse_integer(seed_text(*seed).spelling, &number))
        return seed_of_integer((number + count) % ((wide)G_MAXUINT64 + 1));
    g_autofree char *counted = g_strdup_printf("%.*s-%u", LONGEST_SEED - 11, seed->spelling, count);
    if (count > 0)
        seed_parse(counted, &next, NULL);
    return next;
}

guint32 seed_fold(typed_seed seed)
{
    return (guint32)((guint64)seed.number > G_MAXUINT32 ? rf_mix_bits((guint64)seed.number) : (guint64)seed.number);
}

void seed_list_add(seed_list *list, const typed_seed *seed)
{
    if (!list->numbers)
        list->numbers = g_array_new(false, false, sizeof(double));
    while (list->numbers->len < list->count)
        g_array_append_vals(list->numbers, &(double){seed_list_number(list, list->numbers->len)}, 1);
    bool is_unsigned = g_ascii_isdigit(*seed->spelling);
    g_array_append_vals(list->numbers, &(double){is_unsigned ? (double)(guint64)seed->number : (double)seed->number},
                        1);
    if (*seed->spelling) {
        list->spellings = list->spellings ?: g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_set_size(list->spellings, (int)list->count);
        g_ptr_array_add(list->spellings, g_strdup(seed->spelling));
    }
    list->count++;
}

typed_seed seed_list_at(const seed_list *list, size_t index)
{
    typed_seed seed;
    bool is_spelled = list->spellings && index < list->spellings->len && list->spellings->pdata[index];
    return is_spelled && seed_parse(list->spellings->pdata[index], &seed, NULL)
               ? seed
               : seed_of_number((gint64)seed_list_number(list, index));
}

static bool refuse_so_many(GError **error)
{
    return fail(error, ERROR_TOO_LARGE, "A list may have at most %s seeds, though it may end with a longer range.",
                count_text(MOST_LISTED_SEEDS).text);
}

static bool add_range(seed_list *list, const char *text, bool is_last, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    wide first;
    wide last;
    if (!parse_integer(g_strstrip(ends[0]), &first) || !parse_integer(g_strstrip(ends[1]), &last) || last < first)
        return fail(error, ERROR_INPUT, "\"%.80s\" is not a range of seeds such as 0..9999, with the lower first.",
                    text);
    bool is_listed = !is_last || first < -LARGEST_EXACT || last > LARGEST_EXACT;
    if (is_listed && last - first + (wide)list->count >= MOST_LISTED_SEEDS)
        return refuse_so_many(error);
    for (wide number = first; number <= (is_listed ? last : first); number++) {
        typed_seed seed = seed_of_integer(number);
        seed_list_add(list, &seed);
    }
    list->count += is_listed ? 0 : (size_t)(last - first);
    return true;
}

bool seed_list_from_json(seed_list *list, const json_t *json, GError **error)
{
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *text = json_string_value(json_array_get(json, i));
        typed_seed seed;
        if (text && strstr(text, "..")) {
            if (!add_range(list, text, i + 1 == json_array_size(json), error))
                return false;
        } else if (seed_from_json(json_array_get(json, i), &seed, error)) {
            seed_list_add(list, &seed);
        } else {
            return false;
        }
    }
    return true;
}

json_t *seed_list_to_json(const seed_list *list)
{
    json_t *json = json_array();
    for (size_t i = 0; list->numbers && i < list->numbers->len; i++) {
        typed_seed seed = seed_list_at(list, i);
        bool starts_range = i + 1 == list->numbers->len && i + 1 < list->count;
        json_array_append_new(
            json, starts_range ? json_sprintf("%ld..%.0f", seed.number, seed_list_number(list, list->count - 1))
                               : seed_to_json(&seed));
    }
    return json;
}

void seed_list_clear(seed_list *list)
{
    g_clear_pointer(&list->numbers, g_array_unref);
    g_clear_pointer(&list->spellings, g_ptr_array_unref);
    list->count = 0;
}
