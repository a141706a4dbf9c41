#include "formats/writers/junit.h"

/* XML has no way to write most control characters. */
static void append_escaped(GString *xml, const char *text)
{
    g_autofree char *plain = g_strdup(text);
    for (char *at = plain; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\n')
            *at = ' ';
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    g_string_append(xml, escaped);
}

static void append_attribute(GString *xml, const char *name, const char *value)
{
    g_string_append_printf(xml, " %s=\"", name);
    append_escaped(xml, value);
    g_string_append_c(xml, '"');
}

static void append_failure(GString *xml, const json_t *result, const json_t *requirement, size_t position)
{
    append_attribute(g_string_append(xml, "    <failure"), "message", json_get_text(requirement, "verdict", ""));
    append_escaped(g_string_append_c(xml, '>'), json_get_text(requirement, "where", ""));
    size_t index;
    json_t *found;
    json_array_foreach(json_object_get(result, "cases"), index, found)
        if (json_get_integer(found, "requirement_index", 0) == (gint64)position)
            append_escaped(g_string_append_c(xml, '\n'), json_get_text(found, "command", ""));
    g_string_append(xml, "\n    </failure>\n");
}

char *junit_write(const char *source, const json_t *result)
{
    const json_t *requirements = json_object_get(result, "requirements");
    bool made_none = json_get_integer(result, "samples", 0) + json_get_integer(result, "known", 0) == 0;
    g_autoptr(GString) tests = g_string_new("");
    size_t failures = 0;
    for (size_t i = 0; i < json_array_size(requirements); i++) {
        const json_t *each = json_array_get(requirements, i);
        g_autofree char *name =
            g_strjoin(": ", json_get_text(each, "requirement", ""), json_get_text(each, "error", NULL), NULL);
        append_attribute(g_string_append(tests, "  <testcase"), "classname", source);
        append_attribute(tests, "name", name);
        g_string_append(tests, ">\n");
        if (made_none || !json_get_flag(each, "holds")) {
            append_failure(tests, result, each, i);
            failures++;
        } else {
            append_escaped(g_string_append(tests, "    <system-out>"), json_get_text(each, "verdict", ""));
            g_string_append(tests, "</system-out>\n");
        }
        g_string_append(tests, "  </testcase>\n");
    }
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite");
    append_attribute(xml, "name", source);
    g_string_append_printf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n%s</testsuite>\n",
                           json_array_size(requirements), failures, tests->str);
    return g_string_free(xml, false);
}
