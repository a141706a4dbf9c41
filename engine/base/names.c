#include "base/names.h"

#include "base/error.h"

#include <string.h>

enum { LONGEST_COMPARED = 64, MOST_LISTED = 12 };

static char fold(char letter)
{
    return letter == '-' || letter == ' ' ? '_' : g_ascii_tolower(letter);
}

bool name_starts(const char *text, const char *name)
{
    for (; *name && fold(*name) == fold(*text); name++)
        text++;
    return !*name;
}

int names_find(const char *name, const GPtrArray *known)
{
    int similar = -1;
    int similar_count = 0;
    for (guint i = 0; i < known->len; i++) {
        if (g_str_equal(name, known->pdata[i]))
            return (int)i;
        if (name_starts(name, known->pdata[i]) && strlen(name) == strlen(known->pdata[i])) {
            similar = (int)i;
            similar_count++;
        }
    }
    return similar_count == 1 ? similar : -1;
}

/* Levenshtein's, except that a name which holds the other is one step away: "chance" is near "solid_chance". */
static size_t edit_distance(const char *typed, const char *known)
{
    if (strlen(typed) > 2 && strcasestr(known, typed))
        return 1;
    size_t length = strnlen(known, LONGEST_COMPARED);
    size_t costs[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= length; j++)
        costs[j] = j;
    for (size_t i = 0; typed[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (fold(typed[i]) != fold(known[j - 1]));
            diagonal = costs[j];
            costs[j] = MIN(replaced, MIN(costs[j], costs[j - 1]) + 1);
        }
    }
    return costs[length];
}

static char *advise(const char *name, const GPtrArray *known)
{
    if (known->len == 0)
        return g_strdup("There are none.");
    const char *nearest = known->pdata[0];
    for (guint i = 1; i < known->len; i++)
        if (edit_distance(name, known->pdata[i]) < edit_distance(name, nearest))
            nearest = known->pdata[i];
    if (edit_distance(name, nearest) <= MAX(strlen(nearest) / 2, 2))
        return g_strdup_printf("Did you mean \"%s\"?", nearest);
    GString *list = g_string_new("Choose from:");
    for (guint i = 0; i < MIN(known->len, MOST_LISTED); i++)
        g_string_append_printf(list, "%s %s", i ? "," : "", (const char *)known->pdata[i]);
    g_string_append(list, known->len > MOST_LISTED ? " and more." : ".");
    return g_string_free(list, false);
}

int names_require(const char *name, const GPtrArray *known, const char *what, GError **error)
{
    int found = names_find(name, known);
    if (found < 0) {
        g_autofree char *advice = advise(name, known);
        g_set_error(error, error_domain(), ERROR_INPUT, "Unknown %s \"%.100s\". %s", what, name, advice);
    }
    return found;
}

GPtrArray *names_from_list(const char *const *names)
{
    GPtrArray *list = g_ptr_array_new();
    for (; *names; names++)
        g_ptr_array_add(list, (char *)*names);
    return list;
}

bool name_has_ending(const char *name, const char *ending)
{
    size_t length = strlen(name);
    return length >= strlen(ending) && g_ascii_strcasecmp(name + length - strlen(ending), ending) == 0;
}

bool name_has_any_ending(const char *name, const char *const *endings)
{
    for (; *endings; endings++)
        if (name_has_ending(name, *endings))
            return true;
    return false;
}
