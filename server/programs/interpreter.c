#include "programs/interpreter.h"

#include "base/memory_file.h"
#include "base/names.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char *const INTERPRETERS[][2] = {
    {".py", "python3"}, {".js", "node"}, {".mjs", "node"}, {".cjs", "node"}, {".exe", "mono"}, {".dll", "dotnet"},
};

static GStrv words_of(const char *first, const char *second)
{
    return g_strdupv((char *[]){(char *)first, (char *)second, NULL});
}

/* On some drives every file is marked as executable, so its first bytes must say so too. */
static bool is_executable(const char *path)
{
    char start[4] = "";
    g_auto(descriptor) file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return file >= 0 && read(file, start, sizeof start) == sizeof start &&
           (memcmp(start, "\177ELF", sizeof start) == 0 || memcmp(start, "#!", 2) == 0);
}

/* Whether a line has the pattern before any comment. */
static bool lua_code_has(const char *code, const char *pattern)
{
    g_autofree char *whole = g_strconcat("^(?:(?!--).)*?", pattern, NULL);
    return g_regex_match_simple(whole, code, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* NULL unless the file requires the client. Any other is for the built-in Lua. */
static char *read_lua_program(const char *path)
{
    g_autofree char *code = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &code, NULL, NULL) &&
                   strstr(code, "rangefinder") &&
                   lua_code_has(code, "\\brequire\\s*[(,]?\\s*[\"'](?:[\\w./-]+[./])?rangefinder[\"']")
               ? g_steal_pointer(&code)
               : NULL;
}

/* The Lua that a #! line names, or else LuaJIT if it is installed. */
static GStrv lua_words(const char *path, const char *code)
{
    g_autofree char *first_line = g_strndup(code, strcspn(code, "\r\n"));
    g_autofree char *luajit = g_find_program_in_path("luajit");
    g_auto(GStrv) named = NULL;
    if (!g_str_has_prefix(first_line, "#!") || !g_shell_parse_argv(first_line + 2, NULL, &named, NULL))
        return words_of(luajit ? "luajit" : "lua", path);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)named);
    g_strv_builder_add(words, path);
    return g_strv_builder_end(words);
}

/* Lua looks for modules in the present folder, so a program runs in its own. */
static interpreter_call lua_call_for(const char *path)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *file = is_folder ? g_build_filename(path, "main.lua", NULL) : g_strdup(path);
    g_autofree char *code = read_lua_program(file);
    if (!code)
        return (interpreter_call){0};
    char *folder = g_path_get_dirname(file);
    bool is_love = is_folder || (g_str_has_suffix(file, "/main.lua") && lua_code_has(code, "\\blove\\."));
    return (interpreter_call){is_love ? words_of("love", folder) : lua_words(file, code), folder, is_love};
}

interpreter_call interpreter_call_for(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (name_has_ending(path, ".lua") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return lua_call_for(absolute);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERPRETERS); i++)
        if (name_has_ending(path, INTERPRETERS[i][0]))
            return (interpreter_call){words_of(INTERPRETERS[i][1], absolute)};
    return (interpreter_call){is_executable(path) ? words_of(absolute, NULL) : NULL};
}

void interpreter_call_clear(interpreter_call *call)
{
    g_clear_pointer(&call->words, g_strfreev);
    g_clear_pointer(&call->folder, g_free);
}
