#include "sources/fault_line.h"

enum { MOST_FINDERS = 2 };

static struct {
    char *note;
    void (*finders[MOST_FINDERS])(void);
    gint64 depth;
    int line;
} fault = {.depth = G_MAXINT64};

void fault_line_begin(char note[FAULT_LINE_BYTES])
{
    fault.note = note;
}

void fault_line_add_finder(void (*finder)(void))
{
    fault.finders[fault.finders[0] && fault.finders[0] != finder] = finder;
}

void fault_line_find(void)
{
    for (int i = 0; fault.note && i < MOST_FINDERS && fault.finders[i]; i++)
        fault.finders[i]();
}

void fault_line_note(gint64 depth, const char *file, int line)
{
    if (depth > fault.depth || (depth == fault.depth && line >= fault.line))
        return;
    fault.depth = depth;
    fault.line = line;
    g_snprintf(fault.note, FAULT_LINE_BYTES, "%.*s:%d", FAULT_LINE_BYTES - 16, file, line);
}
