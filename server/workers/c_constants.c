#include "workers/c_constants.h"

#include "model/code/paths.h"

#include <string.h>

static const char QUALIFIERS[] = "static const constexpr inline register volatile std ::";
static const char NUMBER_TYPES[] = "int long short unsigned signed float double bool _Bool auto size_t int8_t int16_t "
                                   "int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

typedef struct search {
    const c_project *project;
    const c_outline *outline;
    GArray *constants;
} search;

static bool has_any(const token *first, const token *end, const char *texts)
{
    for (; first < end; first++)
        if (token_is_any(first, texts))
            return true;
    return false;
}

/* One that says `true` would be an int in C. */
static c_constant *add(search *search, const token *name, const token *literal, c_place place)
{
    c_constant made = {search->outline, name, literal, token_after_literal(literal), .place = place};
    made.type = literal->kind == TOKEN_WORD ? "rf_flag" : NULL;
    g_array_append_val(search->constants, made);
    return &g_array_index(search->constants, c_constant, search->constants->len - 1);
}

static void find_macros(search *search)
{
    const tokens *tokens = search->outline->tokens;
    for (const token *at = tokens->directives; at < tokens->directives + tokens->directive_count; at++) {
        if (at[-1].kind != TOKEN_NONE || !token_is(at, "define") || at[1].kind != TOKEN_WORD || *at[1].text == '_' ||
            token_is_any(at + 1, "TRUE FALSE true false"))
            continue;
        bool has_brackets = token_is(at + 2, "(");
        const token *end = token_after_literal(at + 2 + has_brackets);
        if (end && (!has_brackets || token_is(end, ")")) && end[has_brackets].kind == TOKEN_NONE)
            add(search, at + 1, at + 2 + has_brackets, (c_place){SCOPE_FILE, ""});
    }
}

/* An enum with a name lists labels, such as tiles, and not amounts. */
static void read_enum(search *search, const token *brace, c_place place)
{
    const token *end = token_closing(brace);
    for (const token *at = brace + 1; token_is(end + 1, ";") && at < end; at++) {
        const token *after = token_is(at + 1, "=") ? token_after_literal(at + 2) : NULL;
        if (after && token_is_any(after, ", }"))
            add(search, at, at + 2, place)->replaces_uses = true;
    }
}

typedef enum change { UNCHANGED, STEPPED, ASSIGNED } change;

/* Within the rest of its block. */
static change change_of(const token *name)
{
    change found = UNCHANGED;
    int depth = 0;
    for (const token *at = name + 1; at->kind != TOKEN_NONE && depth >= 0; at++) {
        depth += token_is(at, "{") - token_is(at, "}");
        if (!token_is(at, name->text) || token_is_any(at - 1, ". ->"))
            continue;
        if (token_is(at + 1, "=") || (token_is(at - 1, "&") && token_is_any(at - 2, "( , =")))
            return ASSIGNED;
        if (token_is_any(at + 1, "++ -- += -= *= /= %= |= &= ^=") || token_is_any(at - 1, "++ --"))
            found = STEPPED;
    }
    return found;
}

static void read_declarator(search *search, const token *first, const token *names, const token *name, c_place place)
{
    bool has_braces = token_is(name + 1, "{");
    const token *end = has_braces || token_is(name + 1, "=") ? token_after_literal(name + 2) : NULL;
    if (name->kind != TOKEN_WORD || !end || !token_is_any(end + has_braces, ", ;"))
        return;
    bool is_constant = has_any(first, names, "const constexpr");
    /* Others with static storage are variables already. */
    if (!is_constant && (place.scope == SCOPE_FILE || has_any(first, names, "static")))
        return;
    change change = is_constant ? UNCHANGED : change_of(name);
    bool starts_a_count = end[-1].kind == TOKEN_WORD || ABS(g_ascii_strtod(end[-1].text, NULL) - 0.5) == 0.5;
    if (change != UNCHANGED && starts_a_count)
        return;
    c_constant *added = add(search, name, name + 2, place);
    added->first = first;
    added->left_out = change == ASSIGNED ? "written" : NULL;
    added->replaces_uses = place.scope == SCOPE_FILE && !name_is_cpp(search->outline->file->name) &&
                           (!search->project->has_cpp || name_is_c_source(search->outline->file->name));
    if (has_any(first, names, "bool _Bool"))
        added->type = "rf_flag";
    else if (has_any(first, names, "float double") && !strpbrk(end[-1].text, ".eE"))
        added->type = has_any(first, names, "float") ? "float" : "double";
}

static void find_declarations(search *search)
{
    const token *list = search->outline->tokens->list;
    for (const token *first = list; first->kind != TOKEN_NONE; first++) {
        c_place place = search->outline->places[first - list];
        if (place.scope == SCOPE_OTHER || (first > list && !token_is_any(first - 1, "; { } :")))
            continue;
        if (token_is(first, "enum") && token_is(first + 1, "{"))
            read_enum(search, first + 1, place);
        const token *names = first;
        while (token_is_any(names, QUALIFIERS) || token_is_any(names, NUMBER_TYPES))
            names++;
        if (!has_any(first, names, NUMBER_TYPES) || token_is(names + 1, "("))
            continue;
        for (const token *at = names; at->kind != TOKEN_NONE && !token_is(at, ";"); at = token_closing(at) + 1)
            if (at == names || token_is(at - 1, ","))
                read_declarator(search, first, names, at, place);
    }
}

/* A name that two share is told apart by its function, or else its file, or else also its line. */
static void give_names(GArray *constants)
{
    json_auto_t *uses = json_object();
    for (guint i = 0; i < constants->len; i++) {
        c_constant *each = &g_array_index(constants, c_constant, i);
        g_autofree char *file = g_path_get_basename(each->outline->file->name);
        file[strcspn(file, ".")] = '\0';
        each->long_name = g_strconcat(*each->place.owner ? each->place.owner : file, ".", each->name->text, NULL);
        g_strcanon(each->long_name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
        if (json_object_get(uses, each->long_name)) {
            g_autofree char *taken = each->long_name;
            each->long_name = g_strdup_printf("%s_%d", taken, each->name->line);
        }
        json_object_set_new(uses, each->long_name, json_true());
        json_object_set_new(uses, each->name->text, json_integer(json_get_integer(uses, each->name->text, 0) + 1));
    }
    for (guint i = 0; i < constants->len; i++) {
        c_constant *each = &g_array_index(constants, c_constant, i);
        each->short_name = json_get_integer(uses, each->name->text, 0) > 1 ? each->long_name : (char *)each->name->text;
    }
}

/* Calls `visit` with the first token of each of the preprocessor's lines. */
static void for_each_directive(const c_project *project, void (*visit)(const token *, GHashTable *), GHashTable *names)
{
    for (guint i = 0; i < project->used->len; i++) {
        const tokens *tokens = ((c_outline *)project->used->pdata[i])->tokens;
        for (const token *at = tokens->directives; at < tokens->directives + tokens->directive_count; at++)
            if (at[-1].kind == TOKEN_NONE)
                visit(at, names);
    }
}

static void add_words(const token *first, const token *end, GHashTable *names)
{
    for (const token *at = first; at != end && at->kind != TOKEN_NONE; at++)
        if (at->kind == TOKEN_WORD)
            g_hash_table_add(names, (char *)at->text);
}

static void add_expansion(const token *line, GHashTable *names)
{
    if (token_is(line, "define") && g_hash_table_contains(names, line[1].text))
        add_words(line + 2, NULL, names);
}

static void add_condition(const token *line, GHashTable *names)
{
    if (token_is_any(line, "if elif"))
        add_words(line + 1, NULL, names);
}

/* A macro that quotes or joins its arguments, itself or through another. */
static void add_quoting_macro(const token *line, GHashTable *names)
{
    for (const token *at = line + 2; token_is(line, "define") && at->kind != TOKEN_NONE; at++)
        if (token_is_any(at, "# ##") || g_hash_table_contains(names, at->text))
            g_hash_table_add(names, (char *)line[1].text);
}

static void repeat_until_settled(const c_project *project, void (*visit)(const token *, GHashTable *),
                                 GHashTable *names)
{
    for (guint known = G_MAXUINT; known != g_hash_table_size(names);) {
        known = g_hash_table_size(names);
        for_each_directive(project, visit, names);
    }
}

static void add_arguments(const token *first, int count, GHashTable *macros, GHashTable *names)
{
    for (const token *at = first; at < first + count; at++)
        if (at->kind == TOKEN_WORD && token_is(at + 1, "(") && g_hash_table_contains(macros, at->text))
            add_words(at + 1, token_closing(at + 1), names);
}

/* The compiler would not complain of these: it takes an unknown name in #if for 0, and quotes a name as it is. */
static void leave_out_the_preprocessors(const c_project *project, GArray *constants)
{
    g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(macros, "RF_TILE");
    repeat_until_settled(project, add_quoting_macro, macros);
    for (guint i = 0; i < project->used->len; i++) {
        const tokens *tokens = ((c_outline *)project->used->pdata[i])->tokens;
        add_arguments(tokens->list, tokens->count, macros, names);
        add_arguments(tokens->directives, tokens->directive_count, macros, names);
    }
    for_each_directive(project, add_condition, names);
    repeat_until_settled(project, add_expansion, names);
    for (guint i = 0; i < constants->len; i++) {
        c_constant *each = &g_array_index(constants, c_constant, i);
        if ((!each->first || each->replaces_uses) && g_hash_table_contains(names, each->name->text))
            each->left_out = "compile_time";
    }
}

static void clear_constant(void *constant)
{
    g_free(((c_constant *)constant)->long_name);
}

GArray *c_constants_find(const c_project *project)
{
    search search = {project, NULL, g_array_new(false, false, sizeof(c_constant))};
    g_array_set_clear_func(search.constants, clear_constant);
    for (guint i = 0; i < project->used->len; i++) {
        search.outline = project->used->pdata[i];
        find_macros(&search);
        find_declarations(&search);
    }
    give_names(search.constants);
    leave_out_the_preprocessors(project, search.constants);
    return search.constants;
}

static void add_line(const token *first, int count, int line, GHashTable *names)
{
    for (const token *at = first; at < first + count; at++)
        if (at->line == line)
            add_words(at, at + 1, names);
}

static bool blame_lines(const c_project *project, GArray *constants, const char *messages, const char *pattern)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GRegex) place = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(place, messages, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *name = path_beside("", parts[1]);
        int line = (int)g_ascii_strtoll(parts[2], NULL, 10);
        for (guint i = 0; i < project->used->len; i++) {
            const c_outline *each = project->used->pdata[i];
            if (g_strcmp0(each->file->name, name) == 0)
                add_line(each->tokens->list, each->tokens->count, line, names);
        }
    }
    repeat_until_settled(project, add_expansion, names);
    bool has_found = false;
    for (guint i = 0; i < constants->len; i++) {
        c_constant *each = &g_array_index(constants, c_constant, i);
        bool was_constant = !each->first || has_any(each->first, each->name, "const constexpr");
        if (each->is_variable && was_constant && g_hash_table_contains(names, each->name->text)) {
            each->is_variable = false;
            each->left_out = "compile_time";
            has_found = true;
        }
    }
    return has_found;
}

/* Where an error is about a constant that is derived from another, a note shows how. */
bool c_constants_blame(const c_project *project, GArray *constants, const char *messages)
{
    return blame_lines(project, constants, messages,
                       "^([^:\\n]+):(\\d+):\\d+: error: .*(?:const|variab|static|array)") ||
           blame_lines(project, constants, messages, "^([^:\\n]+):(\\d+):\\d+: (?:error|note| *required)");
}

json_t *c_constants_to_json(const GArray *constants)
{
    json_t *listed = json_array();
    for (guint i = 0; i < constants->len; i++) {
        const c_constant *each = &g_array_index(constants, c_constant, i);
        json_array_append_new(listed, json_pack("{s:s, s:s, s:s*}", "name", each->short_name, "long_name",
                                                each->long_name, "left_out", each->left_out));
    }
    return listed;
}
