#include "base/category.h"

#include <string.h>
#include <zlib.h>

bool category_is_open(const json_t *choices)
{
    return g_strcmp0(json_string_value(json_array_get(choices, json_array_size(choices) - 1)), OTHER_CATEGORY) == 0;
}

double category_unlisted(const json_t *choices, const char *text)
{
    return (double)(json_array_size(choices) - 1) + (double)crc32(0, (const Bytef *)text, (uInt)strlen(text)) * 0x1p-52;
}
