#include "analyses/discovery/conventions.h"

#include <glib.h>

/* Whether one of the words of "plan.maxRoom_size" is among `words`, which are between bars. */
static bool has_word(const char *variable, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:(?:%s)s?)(?![a-z])", words);
    return g_regex_match_simple(pattern, variable, 0, 0);
}

bool is_named_a_percentage(const char *variable)
{
    return has_word(variable, "percent|percentage|pct");
}

bool is_named_a_chance(const char *variable)
{
    return g_regex_match_simple("chance|probability", variable, G_REGEX_CASELESS, 0) || has_word(variable, "prob") ||
           is_named_a_percentage(variable);
}

bool is_named_a_size(const char *variable)
{
    return has_word(variable, "size|side|width|height|length") &&
           !has_word(variable, "border|margin|padding|gap|sea|water|offset|jitter|variation");
}

bool is_named_an_amount(const char *variable)
{
    return has_word(variable, "size|width|length|radius|thickness|count|num|number|amount|steps|iterations|passes|"
                              "rounds|attempts|tries|border|margin|padding|spacing|weight|density") &&
           !has_word(variable, "offset|delta|bias|change|shift");
}
