#include "sources/refusals.h"

#include <string.h>

enum { PATH_BYTES = 100 };

static char *kept;

void refusals_begin(char note[REFUSAL_BYTES])
{
    kept = note;
}

static void append(const char *text, size_t most)
{
    size_t used = strnlen(kept, REFUSAL_BYTES - 1);
    size_t length = strnlen(text, MIN(most, REFUSAL_BYTES - 1 - used));
    *(char *)mempcpy(kept + used, text, length) = '\0';
}

void refusals_note(const char *call, const char *path, const char *reason)
{
    if (!kept || *kept)
        return;
    const char *const parts[] = {call, path ? "(\"" : "(", path ?: "", path ? "\")" : ")", " was refused: ", reason};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        append(parts[i], PATH_BYTES);
}
