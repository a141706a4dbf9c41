#include "model/rule_text.h"

#include <string.h>

/* Pools multiply. Those that would pass this, in all, are left to the code view. */
enum { MOST_ARGUMENTS = 1 << 18 };

static size_t string_length(const char *start)
{
    const char *at = start + 1;
    for (; *at != '"'; at++)
        if (!*at || *at == '\n' || (*at == '\\' && (!*++at || !strchr("\"\\n", *at))))
            return 0;
    return (size_t)(at + 1 - start);
}

static size_t comment_length(const char *start)
{
    if (start[1] != '*')
        return strcspn(start, "\n");
    int depth = 0;
    for (const char *at = start; *at;) {
        int step = g_str_has_prefix(at, "%*") - g_str_has_prefix(at, "*%");
        at += step ? 2 : 1;
        depth += step;
        if (depth == 0)
            return (size_t)(at - start);
    }
    return 0;
}

size_t rule_text_token_length(const char *at)
{
    if (*at == '"')
        return string_length(at);
    if (*at == '%')
        return comment_length(at);
    return at[0] == '.' && at[1] == '.' ? 2 : 1;
}

/* Cuts at each separator outside parentheses. Gives NULL if those do not balance, or if it is more than terms. */
static GStrv split_terms(const char *text, size_t length, char separator)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    const char *start = text;
    int depth = 0;
    for (const char *at = text; at <= text + length; at += rule_text_token_length(at)) {
        bool is_end = at == text + length;
        depth += is_end ? 0 : (*at == '(') - (*at == ')');
        if (depth < 0 || (!is_end && strchr(":|{", *at)))
            return NULL;
        if (is_end || (depth == 0 && *at == separator)) {
            g_autofree char *part = g_strndup(start, (size_t)(at - start));
            g_strv_builder_add(parts, part);
            start = at + 1;
        }
    }
    return depth == 0 ? g_strv_builder_end(parts) : NULL;
}

/* A pool, such as (air;coin), stands for each of its members. */
static GStrv members_of(const char *term)
{
    bool is_bracketed = *term == '(' && g_str_has_suffix(term, ")");
    g_auto(GStrv) members = is_bracketed ? split_terms(term + 1, strlen(term) - 2, ';') : NULL;
    return members && members[1] ? g_steal_pointer(&members) : g_strdupv((char *[]){(char *)term, NULL});
}

static bool add_facts(json_t *facts, json_t *name, GStrv terms, size_t *room)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    size_t arity = g_strv_length(terms);
    size_t count = 1;
    for (size_t i = 0; i < arity; i++) {
        g_ptr_array_add(pools, members_of(terms[i]));
        count *= g_strv_length(pools->pdata[i]);
        if (count * arity > *room)
            return false;
    }
    *room -= count * arity;
    size_t first = json_array_size(facts);
    for (size_t fact = 0; fact < count; fact++)
        json_array_append_new(facts, json_pack("[O]", name));
    for (size_t i = 0, run = count; i < arity; i++) {
        char **members = pools->pdata[i];
        size_t size = g_strv_length(members);
        run /= size;
        for (size_t fact = 0; fact < count; fact++)
            json_array_append_new(json_array_get(facts, first + fact), json_text(members[fact / run % size]));
    }
    return true;
}

/* `compact` is a statement without its spaces, comments and full stop. */
static json_t *facts_in(const char *compact, size_t *room)
{
    if (g_str_has_prefix(compact, "#const") && strchr(compact, '=')) {
        const char *constant = compact + strlen("#const");
        return json_pack("[[s, s%, s]]", "#const", constant, strcspn(constant, "="), strchr(compact, '=') + 1);
    }
    size_t name_length = strspn(compact, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    const char *inside = compact + name_length + 1;
    if (!g_ascii_islower(*compact) || compact[name_length] != '(' || *inside == ')' || !g_str_has_suffix(compact, ")"))
        return json_array();
    json_auto_t *name = json_stringn(compact, name_length);
    json_auto_t *facts = json_array();
    g_auto(GStrv) alternatives = split_terms(inside, strlen(inside) - 1, ';');
    for (char **each = alternatives; each && *each; each++) {
        g_auto(GStrv) terms = split_terms(*each, strlen(*each), ',');
        if (!add_facts(facts, name, terms, room))
            return json_array();
    }
    return json_incref(facts);
}

/* Gives 0 if it does not end. */
static size_t read_statement(const char *start, GString *compact)
{
    const char *at = start;
    for (size_t length; *at && !rule_text_ends_statement(at) && (length = rule_text_token_length(at)); at += length)
        if (*at != '%' && !g_ascii_isspace(*at))
            g_string_append_len(compact, at, (gssize)length);
    return rule_text_ends_statement(at) && !g_str_equal(compact->str, RULE_TEXT_OWN_KNOWLEDGE)
               ? (size_t)(at + 1 - start)
               : 0;
}

json_t *rule_text_outline(const char *text)
{
    json_t *pieces = json_array();
    size_t room = MOST_ARGUMENTS;
    for (size_t length; *text; text += length) {
        g_autoptr(GString) compact = g_string_new("");
        const char *kind = "space";
        length = strspn(text, " \t\r\n");
        if (length == 0) {
            kind = *text == '%' ? "comment" : "statement";
            length = *text == '%' ? comment_length(text) : read_statement(text, compact);
        }
        if (length == 0) {
            kind = "rest";
            length = strlen(text);
            g_string_truncate(compact, 0);
        }
        json_array_append_new(pieces, json_pack("{s:s, s:s%, s:o}", "kind", kind, "text", text, length, "facts",
                                                facts_in(compact->str, &room)));
    }
    return pieces;
}
