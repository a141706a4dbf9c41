#include "cli/seed_file.h"

#include "base/error.h"
#include "base/seed.h"
#include "base/text.h"

#include <string.h>

static bool names_a_file(const char *typed)
{
    return (g_file_test(typed, G_FILE_TEST_EXISTS) && !g_file_test(typed, G_FILE_TEST_IS_DIR) &&
            typed[strspn(typed, "0123456789")]) ||
           strchr(typed, '/') || g_regex_match_simple("\\w\\.[a-z]+$", typed, G_REGEX_CASELESS, 0);
}

/* A column that was saved from a table may keep its heading, and its quotes. */
static json_t *read_lines(const char *path, char **lines, GError **error)
{
    json_auto_t *seeds = json_array();
    for (size_t i = 0; lines[i]; i++) {
        char *line = g_strstrip(g_strdelimit(lines[i], "\"", ' '));
        line[strcspn(line, "#")] = '\0';
        bool is_heading = json_array_size(seeds) == 0 && g_regex_match_simple("^seeds?$", line, G_REGEX_CASELESS, 0);
        if (!*g_strchomp(line) || is_heading)
            continue;
        if (!strstr(line, "..") && !seed_parse(line, &(typed_seed){0}, error)) {
            g_prefix_error(error, "%s, line %zu: ", path, i + 1);
            return NULL;
        }
        json_array_append_new(seeds, json_string(line));
    }
    return json_array_size(seeds) > 0 ? json_incref(seeds) : fail_null(error, ERROR_INPUT, "%s has no seeds.", path);
}

bool seed_file_expand(json_t *given, GError **error)
{
    const json_t *typed = json_object_get(given, "seeds");
    const char *path = json_array_size(typed) == 1 ? json_string_value(json_array_get(typed, 0)) : NULL;
    char *contents;
    gsize size;
    if (!path || !names_a_file(path))
        return true;
    if (!g_file_get_contents(path, &contents, &size, error))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    g_autofree char *text = text_decode(bytes, error);
    g_auto(GStrv) lines = text ? g_strsplit(text, "\n", -1) : NULL;
    return lines && json_object_set_new(given, "seeds", read_lines(path, lines, error)) == 0;
}
