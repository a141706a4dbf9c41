#include "cli/cases_file.h"

#include "base/error.h"
#include "base/seed.h"
#include "base/text.h"
#include "cli/output_file.h"
#include "model/known_cases.h"

#include <string.h>

static char *read_text(const char *path, GError **error)
{
    char *contents;
    gsize size;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup("");
    if (!g_file_get_contents(path, &contents, &size, error))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    char *text = text_decode(bytes, error);
    if (!text)
        g_prefix_error(error, "%s cannot be read: ", path);
    return text;
}

json_t *cases_file_read(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    g_auto(GStrv) lines = text ? g_strsplit(text, "\n", -1) : NULL;
    json_auto_t *cases = lines ? json_array() : NULL;
    for (size_t i = 0; lines && lines[i]; i++) {
        if (!*g_strstrip(lines[i]) || *lines[i] == '#')
            continue;
        json_auto_t *read = json_loads(lines[i], 0, NULL);
        const json_t *parameters = json_object_get(read, "parameters");
        if (!seed_from_json(json_object_get(read, "seed"), &(typed_seed){0}, NULL) ||
            (parameters && !json_is_object(parameters)))
            return fail_null(error, ERROR_INPUT,
                             "%s, line %zu, is not a case like {\"seed\": 7, \"parameters\": {}}. Mend it or delete "
                             "it. The file was left as it is.",
                             path, i + 1);
        json_array_append(cases, read);
    }
    return json_incref(cases);
}

bool cases_file_add(const char *path, const json_t *known, const json_t *result, GError **error)
{
    json_auto_t *added = known_cases_new_in(result, known);
    if (json_array_size(added) == 0)
        return true;
    g_autofree char *before = read_text(path, error);
    if (!before)
        return false;
    g_autoptr(GString) text = g_string_new(before);
    g_string_append(text, *before && !g_str_has_suffix(before, "\n") ? "\n" : "");
    for (size_t i = 0; i < json_array_size(added); i++) {
        /* As few digits as give the same numbers back. */
        for (int digits = 15; digits <= 17; digits++) {
            g_autofree char *line = json_dumps(json_array_get(added, i), JSON_REAL_PRECISION(digits));
            json_auto_t *again = json_loads(line, 0, NULL);
            if (json_equal(again, json_array_get(added, i))) {
                g_string_append_printf(text, "%s\n", line);
                break;
            }
        }
    }
    g_autoptr(output_file) file = output_file_open(path, error);
    return file && output_file_write(file, text->str, text->len, error) && output_file_finish(file, error);
}
