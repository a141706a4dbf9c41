#include "cli/terminal.h"

#include "base/text.h"

#include <math.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

void terminal_print(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) safe = g_string_new("");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(safe, g_unichar_iscntrl(character) && *at != '\n' && *at != '\t' ? '?' : character);
    }
    (void)fputs(safe->str, stream);
}

void terminal_show_progress(const json_t *job)
{
    if (!isatty(STDERR_FILENO))
        return;
    g_autoptr(GString) line = g_string_new("\r\033[K");
    gint64 done = json_get_integer(job, "done", 0);
    gint64 total = json_get_integer(job, "total", 0);
    if (total > 0) {
        for (int i = 0; i < BAR_WIDTH; i++)
            g_string_append(line, i < BAR_WIDTH * done / total ? "█" : "░");
        g_string_append_printf(line, " %s of %s", count_text((guint64)done).text, count_text((guint64)total).text);
    }
    if (json_object_get(job, "seconds_left"))
        g_string_append_printf(line, ", %.0f s left", ceil(json_get_number(job, "seconds_left", 0)));
    (void)fputs(line->str, stderr);
}
