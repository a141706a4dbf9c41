#include "sources/lua/constants.h"

#include "base/text.h"
#include "model/code/tokens.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_TABLE = 3 };

typedef struct constant {
    const char *file;
    size_t start, end; /* of its literal */
    size_t variable;
    int line;
    bool is_flag, is_real;
} constant;

struct lua_constants {
    GArray *list; /* in the order of each file's text */
};

typedef struct search {
    GArray *list;
    json_t *variables;
    const char *file, *owner;
} search;

lua_constants *lua_constants_new(void)
{
    return g_memdup2(&(lua_constants){g_array_new(false, false, sizeof(constant))}, sizeof(lua_constants));
}

static int depth_change(const token *at)
{
    return token_is_any(at, "function do if repeat") - token_is_any(at, "end until");
}

/* The token after a literal that is a whole expression, or NULL. */
static const token *after_lone_literal(const token *first)
{
    const token *end = token_after_literal(first);
    return end && (end->kind == TOKEN_SYMBOL ? token_is_any(end, ", ; } ::") : !token_is_any(end, "and or")) ? end
                                                                                                             : NULL;
}

/* The comma after an expression, or NULL if the statement ends there. */
static const token *comma_after(const token *first)
{
    for (const token *at = first; at->kind != TOKEN_NONE && !token_is_any(at, "function ; ="); at++) {
        if (token_is(at, ","))
            return at;
        bool follows_value = at > first && (at[-1].kind == TOKEN_SYMBOL ? token_is_any(at - 1, ") ] }")
                                                                        : !token_is_any(at - 1, "and or not"));
        if (follows_value && at->kind == TOKEN_WORD && !token_is_any(at, "and or"))
            break;
        at = token_closing(at);
        at -= at->kind == TOKEN_NONE;
    }
    return NULL;
}

typedef enum change { UNCHANGED, STEPPED, ASSIGNED } change;

/* Within the rest of its block. */
static change change_of(const token *name, const token *from)
{
    change found = UNCHANGED;
    int braces = 0;
    for (int depth = 0; from->kind != TOKEN_NONE && depth >= 0; from++) {
        depth += depth_change(from);
        braces += token_is(from, "{") - token_is(from, "}");
        if (braces > 0 || !token_is(from, name->text) || token_is_any(from - 1, ". : local for"))
            continue;
        const token *sign = from + 1;
        while (token_is(sign, ",") && sign[1].kind == TOKEN_WORD && sign[1].line == from->line)
            sign += 2;
        if (token_is(sign, "=") && !token_is(sign + 1, name->text))
            return ASSIGNED;
        found = token_is(sign, "=") ? STEPPED : found;
    }
    return found;
}

static void add(search *search, const char *name, const token *literal, change change)
{
    const token *last = token_after_literal(literal) - 1;
    bool is_flag = last->kind == TOKEN_WORD;
    char *rest = "";
    double value = is_flag ? token_is(last, "true") : g_ascii_strtod(last->text, &rest) * (last > literal ? -1 : 1);
    /* What starts at 0 or 1 and then changes is a counter. */
    if (*rest || !isfinite(value) || (change != UNCHANGED && (value == 0 || fabs(value) == 1)))
        return;
    bool is_real = !is_flag && strpbrk(last->text, g_ascii_tolower(last->text[1]) == 'x' ? ".pP" : ".eE");
    constant found = {search->file, literal->start, last->end, json_array_size(search->variables),
                      last->line,   is_flag,        is_real};
    g_array_append_val(search->list, found);
    g_autofree char *long_name = g_strconcat(search->owner, ".", name, NULL);
    g_strcanon(long_name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
    const char *type = is_real ? "float" : "int";
    json_array_append_new(search->variables,
                          json_pack("{s:s, s:s, s:s, s:o, s:b, s:s*}", "name", name, "long_name", long_name, "type",
                                    is_flag ? "bool" : type, "default", json_measure(value), "loose", true, "left_out",
                                    change == ASSIGNED ? "written" : NULL));
}

/* Whether `.field =` comes later. */
static bool field_is_assigned(const token *field)
{
    for (const token *at = field; at->kind != TOKEN_NONE; at++)
        if (token_is(at, field->text) && token_is(at - 1, ".") && token_is(at + 1, "="))
            return true;
    return false;
}

static void add_fields(search *search, const char *table, const token *brace, int depth)
{
    const token *end = token_closing(brace);
    for (const token *at = brace + 1; at < end && !token_is(at, "function"); at = token_closing(at) + 1) {
        if (at->kind != TOKEN_WORD || !token_is(at + 1, "="))
            continue;
        g_autofree char *name = g_strconcat(table, ".", at->text, NULL);
        if (after_lone_literal(at + 2))
            add(search, name, at + 2, field_is_assigned(at) ? STEPPED : UNCHANGED);
        else if (token_is(at + 2, "{") && depth < DEEPEST_TABLE)
            add_fields(search, name, at + 2, depth + 1);
    }
}

static const token *after_name(const token *name)
{
    return name + (token_is(name + 1, "<") ? 4 : 1);
}

/* `returned` names the table that a module gives, whose fields are found through whoever holds it. */
static void read_local(search *search, const token *first, bool only_constants, const char *returned)
{
    const token *sign = first;
    while (sign->kind == TOKEN_WORD && token_is(sign = after_name(sign), ","))
        sign++;
    const token *before = token_is(sign, "=") ? sign : NULL;
    for (const token *name = first; before && name < sign; name = after_name(name) + 1) {
        const token *value = before + 1;
        if (after_lone_literal(value) && (!only_constants || token_is(name + 2, "const")))
            add(search, name->text, value, change_of(name, value));
        else if (token_is(value, "{") && !only_constants && !token_is(name, returned))
            add_fields(search, name->text, value, 1);
        before = comma_after(value);
    }
}

static const char *function_name(const token *keyword, const char *otherwise)
{
    const token *name = keyword;
    while (name[1].kind == TOKEN_WORD || token_is_any(name + 1, ". :"))
        name++;
    if (name > keyword)
        return name->text;
    return token_is(keyword - 1, "=") && keyword[-2].kind == TOKEN_WORD ? keyword[-2].text : otherwise;
}

void lua_constants_find(lua_constants *constants, const char *name, const char *code, bool is_entry, json_t *variables)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(code, strlen(code));
    g_autoptr(tokens) tokens = tokens_of_lua(bytes);
    g_autofree char *module = g_path_get_basename(name);
    module[strcspn(module, ".")] = '\0';
    const token *last = tokens->list + tokens->count - 1;
    const char *returned = token_is(last - 1, "return") ? last->text : "";
    /* For each open block, the function that it is in. */
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_ptr_array_add(owners, module);
    for (const token *at = tokens->list; at <= last; at++) {
        search search = {constants->list, variables, name, owners->pdata[owners->len - 1]};
        if (depth_change(at) > 0)
            g_ptr_array_add(owners,
                            (char *)(token_is(at, "function") ? function_name(at, search.owner) : search.owner));
        else if (depth_change(at) < 0)
            g_ptr_array_set_size(owners, MAX((int)owners->len - 1, 1));
        else if (token_is(at, "local") && !token_is(at + 1, "function"))
            read_local(&search, at + 1, is_entry && owners->len == 1, owners->len == 1 ? returned : "");
        else if (owners->len > 1 && token_is(at - 1, ".") && token_is(at + 1, "=") && token_is(at + 2, "{"))
            add_fields(&search, at->text, at + 2, 1);
    }
}

void lua_constants_name(const lua_constants *constants, json_t *variables)
{
    json_auto_t *uses = json_object();
    const json_t *variable;
    size_t index;
    json_array_foreach(variables, index, variable) {
        const char *name = json_get_text(variable, "name", "");
        json_object_set_new(uses, name, json_integer(json_get_integer(uses, name, 0) + 1));
    }
    for (guint i = 0; i < constants->list->len; i++) {
        const constant *each = &g_array_index(constants->list, constant, i);
        json_t *listed = json_array_get(variables, each->variable);
        if (json_get_integer(uses, json_get_text(listed, "name", ""), 0) == 1)
            continue;
        const char *long_name = json_get_text(listed, "long_name", "");
        g_autofree char *name =
            json_object_get(uses, long_name) ? g_strdup_printf("%s_%d", long_name, each->line) : g_strdup(long_name);
        json_object_set_new(uses, name, json_integer(2));
        json_object_set_new(listed, "name", json_string(name));
    }
}

static void append_value(GString *code, const constant *constant, double value)
{
    number_digits digits = number_text(value);
    if (constant->is_flag)
        g_string_append(code, value != 0 ? "true" : "false");
    else
        g_string_append_printf(code, "%s%s", digits.text,
                               constant->is_real && !strpbrk(digits.text, ".eE") ? ".0" : "");
}

char *lua_constants_apply(const lua_constants *constants, const char *name, const char *code, const double *values)
{
    GString *changed = g_string_new("");
    size_t done = 0;
    for (guint i = 0; i < constants->list->len; i++) {
        const constant *each = &g_array_index(constants->list, constant, i);
        if (isnan(values[each->variable]) || each->start < done || !g_str_equal(each->file, name))
            continue;
        g_string_append_len(changed, code + done, (gssize)(each->start - done));
        append_value(changed, each, values[each->variable]);
        done = each->end;
    }
    return g_string_free(g_string_append(changed, code + done), false);
}
