#include "model/code/lua_project.h"

#include "base/error.h"
#include "base/names.h"
#include "model/code/paths.h"

bool lua_defines_generate(const tokens *tokens)
{
    for (const token *at = tokens->list; at->kind != TOKEN_NONE; at++) {
        if (!token_is(at, "generate"))
            continue;
        if (token_is(at - 1, "function") ? token_is(at + 1, "(") && !token_is(at - 2, "local")
                                         : token_is(at + 1, "=") && !token_is_any(at - 1, "local . , {"))
            return true;
    }
    return false;
}

bool lua_reads_files(const tokens *tokens)
{
    for (const token *at = tokens->list; at->kind != TOKEN_NONE; at++)
        if (token_is_any(at, "dofile loadfile filesystem") ||
            (token_is(at, "io") && token_is_any(at + 2, "open lines input")))
            return true;
    return false;
}

/* It ends with `return M` or `return { ... }`. */
static bool is_module(const tokens *tokens)
{
    const token *end = tokens->list + tokens->count;
    for (const token *at = tokens->list; at < end; at++)
        if (token_is(at, "return") && token_closing(at + 1) + 1 == end && !token_is(at + 1, "end"))
            return true;
    return false;
}

/* The lower, the likelier. */
static int rank_as_entry(const bundle_file *file)
{
    enum { STEP = 1 << 16 };
    g_autoptr(tokens) tokens = tokens_of_lua(file->bytes);
    g_autofree char *base_name = g_path_get_basename(file->name);
    int kind = lua_defines_generate(tokens)             ? 0
               : g_str_equal(base_name, "main.lua")     ? 1
               : tokens_have_any(tokens, "print write") ? 2
                                                        : 3;
    kind += kind >= 2 && is_module(tokens) ? 2 : 0;
    /* A module deep in a library may have a `generate` of its own. */
    return (kind < 2 ? 0 : kind * STEP) + 2 * path_depth(file->name) + kind;
}

const bundle_file *lua_project_entry(const bundle *files, GError **error)
{
    const bundle_file *named = bundle_find(files, json_get_text(files->options, "main", ""));
    if (named && name_has_ending(named->name, ".lua"))
        return named;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int best = G_MAXINT;
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if (!name_has_ending(file->name, ".lua"))
            continue;
        int rank = files->files->len > 1 ? rank_as_entry(file) : 0;
        if (rank < best)
            g_ptr_array_set_size(names, 0);
        if (rank <= best)
            g_ptr_array_add(names, file->name);
        best = MIN(best, rank);
    }
    if (names->len == 0)
        return fail_null(error, ERROR_INPUT, "A generator in Lua needs a file whose name ends in .lua.");
    if (names->len == 1)
        return bundle_find(files, names->pdata[0]);
    g_autofree char *listed = paths_in_words(names);
    return fail_null(error, ERROR_INPUT,
                     "Any of these could be the generator: %s. Name one of them in place of the folder, and it brings "
                     "what it needs; or give just one of them a global function generate().",
                     listed);
}
