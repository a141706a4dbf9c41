/* The copy of the code in which constants are variables. */
#include "model/exposure.h"
#include "workers/c_constants.h"

typedef struct edit {
    size_t start, end;
    char text[32];
} edit;

static void replace(GArray *edits, const token *first, const token *last, const char *text)
{
    edit made = {first->start, last->end};
    g_strlcpy(made.text, text, sizeof made.text);
    g_array_append_val(edits, made);
}

static bool is_in_extern_declaration(const token *name)
{
    const token *first = name;
    while (first[-1].kind == TOKEN_WORD || token_is(first - 1, ","))
        first--;
    return token_is(first, "extern");
}

/* A local or a member of the same name is renamed with it, and so still hides it. */
static void replace_uses(GArray *edits, const token *first, const token *end, const token *name, const char *variable)
{
    for (const token *at = first; at < end; at++)
        if (at != name && token_is(at, name->text) && !is_in_extern_declaration(at))
            replace(edits, at, at, variable);
}

static void replace_definition(GArray *edits, const c_constant *constant, const char *variable)
{
    replace(edits, constant->literal, constant->after_literal - 1, variable);
    const token *first = constant->first;
    bool is_inline = false;
    for (const token *at = first; first && at < constant->name; at++)
        is_inline |= token_is(at, "inline");
    for (const token *at = first; first && at < constant->name; at++)
        if (token_is(at, "constexpr"))
            replace(edits, at, at, token_is(at + 1, "const") || token_is(at - 1, "const") ? "" : "const");
        else if (token_is(at, "static") && constant->place.scope == SCOPE_FUNCTION)
            replace(edits, at, at, "");
        else if (token_is(at, "static") && constant->place.scope == SCOPE_CLASS && !is_inline)
            replace(edits, at, at, "static inline");
}

static void add_edits(GArray *edits, const c_outline *outline, const c_constant *constant, const char *variable)
{
    const tokens *tokens = outline->tokens;
    bool is_its_file = outline == constant->outline;
    if (!constant->replaces_uses) {
        if (is_its_file)
            replace_definition(edits, constant, variable);
        return;
    }
    bool is_private =
        name_is_c_source(constant->outline->file->name) && (!constant->first || token_is(constant->first, "static"));
    if (!is_its_file && is_private)
        return;
    const token *first = tokens->list;
    const token *end = first + tokens->count;
    if (is_its_file && constant->place.scope == SCOPE_FUNCTION)
        for (first = end = constant->name; outline->places[end - tokens->list].scope == SCOPE_FUNCTION;)
            end++;
    replace_uses(edits, first, end, constant->name, variable);
    replace_uses(edits, tokens->directives, tokens->directives + tokens->directive_count, constant->name, variable);
}

static int compare_edits(const void *one, const void *other)
{
    size_t start = ((const edit *)one)->start;
    size_t other_start = ((const edit *)other)->start;
    return (start > other_start) - (start < other_start);
}

static GBytes *apply(const char *code, GArray *edits)
{
    g_array_sort(edits, compare_edits);
    GString *changed = g_string_new("");
    size_t done = 0;
    for (guint i = 0; i < edits->len; i++) {
        const edit *each = &g_array_index(edits, edit, i);
        if (each->start < done)
            continue;
        g_string_append(g_string_append_len(changed, code + done, (gssize)(each->start - done)), each->text);
        done = each->end;
    }
    return g_string_free_to_bytes(g_string_append(changed, code + done));
}

/* A weak definition may be repeated in every file, and the compiler cannot assume its value. */
static GBytes *header_of(const GArray *constants)
{
    GString *header = g_string_new("#ifdef __cplusplus\n#define rf_flag bool\n#else\n#define rf_flag _Bool\n#endif\n");
    for (guint i = 0; i < constants->len; i++) {
        const c_constant *each = &g_array_index(constants, c_constant, i);
        const token *digits = each->after_literal - 1;
        const char *value = token_is(digits, "true") ? "1" : token_is(digits, "false") ? "0" : digits->text;
        g_autofree char *literal = g_strconcat(digits == each->literal ? "" : "-", value, NULL);
        if (each->is_variable)
            g_string_append_printf(header, "__attribute__((weak)) __typeof__(%s) " CONSTANT_PREFIX "%u = %s;\n",
                                   each->type ?: literal, i, literal);
    }
    return g_string_free_to_bytes(header);
}

bundle *c_constants_rewrite(const c_project *project, const GArray *constants)
{
    bundle *changed = bundle_new();
    g_autoptr(GBytes) header = header_of(constants);
    bundle_add_file(changed, C_CONSTANTS_HEADER, header);
    for (guint i = 0; i < project->used->len; i++) {
        const c_outline *outline = project->used->pdata[i];
        g_autoptr(GArray) edits = g_array_new(false, false, sizeof(edit));
        for (guint j = 0; j < constants->len; j++) {
            g_autofree char *variable = g_strdup_printf(CONSTANT_PREFIX "%u", j);
            if (g_array_index(constants, c_constant, j).is_variable)
                add_edits(edits, outline, &g_array_index(constants, c_constant, j), variable);
        }
        g_autoptr(GBytes) code = apply(outline->tokens->code, edits);
        bundle_add_file(changed, outline->file->name, code);
    }
    return changed;
}
