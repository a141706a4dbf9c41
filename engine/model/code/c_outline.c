#include "model/code/c_outline.h"

#include "base/names.h"

#include <string.h>

enum { DEEPEST_NESTING = 64 };

bool name_is_cpp(const char *name)
{
    return name_has_any_ending(name, (const char *const[]){".cc", ".cpp", ".cxx", NULL});
}

bool name_is_c_source(const char *name)
{
    return name_has_ending(name, ".c") || name_is_cpp(name);
}

bool name_is_c_code(const char *name)
{
    static const char *const HEADERS[] = {".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp", ".inc", ".def", NULL};
    return name_is_c_source(name) || name_has_any_ending(name, HEADERS);
}

/* The first of these among the tokens that are outside brackets, or NULL. */
static const token *find(const token *first, const token *end, const char *texts)
{
    for (const token *at = first; at < end; at = token_closing(at) + 1)
        if (token_is_any(at, texts) && !token_is_any(at - 1, "__attribute__ alignas decltype"))
            return at;
    return NULL;
}

/* NULL unless the statement declares or defines a function. */
static const token *function_name(const token *first, const token *end)
{
    const token *found = find(first, end, "( = operator");
    if (found && token_is(found, "operator"))
        return found;
    return found && token_is(found, "(") && found[-1].kind == TOKEN_WORD && !token_is(found + 1, "*") ? found - 1
                                                                                                      : NULL;
}

static void define(c_outline *outline, const token *first, const token *name)
{
    const token *before = name - 1 - token_is(name - 1, "~");
    c_definition made = {name->text, token_is(before, "::") ? before[-1].text : ""};
    if (!find(first, name, "static typedef using"))
        g_array_append_val(outline->definitions, made);
}

/* A statement of the file that ends in a semicolon. */
static void read_declaration(c_outline *outline, const token *first, const token *end)
{
    const token *function = function_name(first, end);
    bool is_elsewhere = function || token_is(first, "extern");
    if (function == first) {
        outline->has_annotations |= g_str_has_prefix(first->text, "RF_");
    } else if (function && !find(first, function, "static typedef")) {
        g_ptr_array_add(outline->declared, (char *)function->text);
    }
    for (const token *at = first + 1; !function && at < end; at = token_closing(at) + 1) {
        if (at->kind != TOKEN_WORD || !token_is_any(at + 1, "; , = [") || token_is_any(at - 1, "= struct class"))
            continue;
        if (is_elsewhere)
            g_ptr_array_add(outline->declared, (char *)at->text);
        else
            define(outline, first, at);
    }
}

/* A class's method, or static member, that is defined elsewhere. */
static void read_member(c_outline *outline, const token *first, const token *end, const char *owner)
{
    const token *name = function_name(first, end)
                            ?: find(first, end, "static") ? (find(first, end, "[") ?: end) - 1
                                                          : NULL;
    if (!name || token_is_any(end - 1, "default delete"))
        return;
    g_autofree char *whole = g_strconcat(find(first, end, "friend") ? "" : owner, "::", name->text, NULL);
    g_ptr_array_add(outline->declared, g_string_chunk_insert(outline->tokens->texts, whole + (*whole == ':' ? 2 : 0)));
}

static bool is_switched_off(const tokens *tokens, int line)
{
    guint64 blocks = 0; /* a bit for each open one, the innermost lowest, set if it needs something defined */
    for (const token *at = tokens->directives; at < tokens->directives + tokens->directive_count && at->line < line;
         at++) {
        if (at[-1].kind != TOKEN_NONE)
            continue;
        if (token_is_any(at, "if ifdef ifndef"))
            blocks = blocks << 1 | (!token_is(at, "ifndef") && !token_is_any(at + 1, "! 1"));
        else if (token_is(at, "else"))
            blocks ^= 1;
        else if (token_is(at, "endif"))
            blocks >>= 1;
    }
    return blocks != 0;
}

static c_place read_heading(c_outline *outline, const token *first, const token *brace, c_place outer)
{
    const token *function = function_name(first, brace);
    const token *type = find(first, brace, "class struct union");
    if (find(first, brace, "namespace") || brace[-1].kind == TOKEN_STRING) {
        for (const token *at = first; at < brace; at++)
            g_ptr_array_add(outline->namespaces, (char *)at->text);
        return (c_place){SCOPE_FILE, ""};
    }
    if (function && outer.scope == SCOPE_FILE) {
        bool is_main = token_is(function, "main") && !token_is(function - 1, "::");
        bool is_optional = is_main && is_switched_off(outline->tokens, function->line);
        if (!is_optional)
            define(outline, first, function);
        outline->has_main |= is_main && !is_optional;
        outline->has_optional_main |= is_optional;
        outline->has_void_main |= is_main && token_is(function - 1, "void");
    }
    if (function)
        return (c_place){SCOPE_FUNCTION, function->text};
    if (!type || find(first, brace, "enum ="))
        return (c_place){SCOPE_OTHER, ""};
    return (c_place){SCOPE_CLASS, type[1].kind == TOKEN_WORD ? type[1].text : ""};
}

/* Reads a file's, a namespace's or a class's statements. */
static void read_block(c_outline *outline, const token *first, const token *end, c_place place, int depth)
{
    const token *list = outline->tokens->list;
    for (const token *at = first; at < end; at++) {
        outline->places[at - list] = place;
        if (token_is(at, ";") && place.scope == SCOPE_FILE)
            read_declaration(outline, first, at);
        else if (token_is(at, ";"))
            read_member(outline, first, at, place.owner);
        if (token_is(at, ";"))
            first = at + 1;
        if (!token_is(at, "{"))
            continue;
        const token *closing = token_closing(at);
        c_place inner = read_heading(outline, first, at, place);
        if (inner.scope <= SCOPE_CLASS && depth < DEEPEST_NESTING)
            read_block(outline, at + 1, closing, inner, depth + 1);
        else
            for (const token *inside = at + 1; inside < closing; inside++)
                outline->places[inside - list] = inner;
        at = closing;
        /* A constructor's `member{value}` is not yet its body. */
        if (inner.scope == SCOPE_FILE || (inner.scope == SCOPE_FUNCTION && !token_is_any(at + 1, ", {")))
            first = at + 1;
    }
}

static void read_includes(c_outline *outline)
{
    const tokens *tokens = outline->tokens;
    for (const token *at = tokens->directives; at < tokens->directives + tokens->directive_count; at++) {
        if (at[-1].kind != TOKEN_NONE || !token_is(at, "include") || at[1].kind == TOKEN_NONE)
            continue;
        const char *name = tokens->code + at[1].start + 1;
        g_ptr_array_add(outline->includes, g_strdelimit(g_strndup(name, strcspn(name, "\">\n")), "\\", '/'));
    }
}

c_outline *c_outline_of(const bundle_file *file)
{
    tokens *tokens = tokens_of_c(file->bytes);
    c_outline *outline = g_new(c_outline, 1);
    *outline = (c_outline){file,
                           tokens,
                           g_new0(c_place, (size_t)tokens->count + 1),
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new(),
                           g_ptr_array_new(),
                           g_array_new(false, false, sizeof(c_definition))};
    read_includes(outline);
    read_block(outline, tokens->list, tokens->list + tokens->count, (c_place){SCOPE_FILE, ""}, 0);
    outline->has_generator |= tokens_have_any(tokens, "RF_GENERATOR");
    return outline;
}

void c_outline_free(c_outline *outline)
{
    tokens_free(outline->tokens);
    g_free(outline->places);
    g_ptr_array_unref(outline->includes);
    g_ptr_array_unref(outline->declared);
    g_ptr_array_unref(outline->namespaces);
    g_array_unref(outline->definitions);
    g_free(outline);
}
