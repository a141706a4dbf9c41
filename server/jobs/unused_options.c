#include "jobs/unused_options.h"

#include "base/error.h"

enum { MOST_TILES_LISTED = 30 };

static bool leaves_unused(const study_source *source, const char *option)
{
    const json_t *unused = json_object_get(source->about->json, "unused_options");
    for (size_t i = 0; i < json_array_size(unused); i++)
        if (g_strcmp0(json_string_value(json_array_get(unused, i)), option) == 0)
            return true;
    return false;
}

static char *explain(const study_source *source, const option *unused)
{
    const json_t *tiles = json_object_get(source->about->json, "tiles");
    if (!g_str_equal(unused->name, "solid") || json_array_size(tiles) == 0)
        return g_strdup_printf("The option \"%s\" does not apply to %s. (%s)", unused->name, source->name,
                               unused->help);
    GString *text = g_string_new("");
    g_string_printf(text, "The option \"solid\" names none of the tiles of %s, which are:", source->name);
    for (size_t i = 0; i < MIN(json_array_size(tiles), MOST_TILES_LISTED); i++)
        g_string_append_printf(text, "%s %s (%s)", i ? "," : "", json_get_text(json_array_get(tiles, i), "glyph", ""),
                               json_get_text(json_array_get(tiles, i), "name", ""));
    return g_string_free(g_string_append_c(text, '.'), false);
}

bool unused_options_check(const study *study, GError **error)
{
    for (const option *each = READING_OPTIONS; each->name; each++) {
        size_t unused = 0;
        for (size_t i = 0; i < study->source_count && json_object_get(study->options, each->name); i++) {
            if (!leaves_unused(study->sources[i], each->name))
                continue;
            g_autofree char *reason = explain(study->sources[i], each);
            if (++unused == study->source_count)
                return fail(error, ERROR_INPUT, "%s", reason);
            study_remark(study, "The option \"%s\" was not used for %s, to which it does not apply.", each->name,
                         study->sources[i]->name);
        }
    }
    return true;
}
