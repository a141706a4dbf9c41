#include "voxel/block_rules.h"

#include "base/assets.h"
#include "voxel/palette.h"

#include <fnmatch.h>
#include <string.h>

enum { PLAIN_COLOUR = 0x8f8b85 };

/* The words of each line that is not a comment. They are read once, and kept. */
static GPtrArray *lines_of(const char *asset_name)
{
    GPtrArray *lines = g_ptr_array_new();
    g_auto(GStrv) texts = g_strsplit(asset_find(asset_name)->start, "\n", -1);
    for (char **text = texts; *text; text++)
        if (**text && **text != '#')
            g_ptr_array_add(lines, g_strsplit(*text, " ", -1));
    return lines;
}

/* The first word of the first line with a pattern that fits. */
static const char *look_up(const GPtrArray *lines, const char *name)
{
    for (guint i = 0; i < lines->len; i++) {
        char **words = lines->pdata[i];
        for (char **pattern = words + 1; *pattern; pattern++)
            if (fnmatch(*pattern, name, 0) == 0)
                return words[0];
    }
    return NULL;
}

block_rule block_rule_for(const char *name)
{
    static GPtrArray *classes;
    static GPtrArray *colours;
    if (!classes) {
        classes = lines_of("data/blocks.txt");
        colours = lines_of("data/block_colours.txt");
    }
    const char *colour = look_up(colours, name);
    const char *letters = strchr(name, ':') ? NULL : look_up(classes, name);
    block_rule rule = {BLOCK_STANDABLE, colour ? (uint32_t)g_ascii_strtoull(colour, NULL, 16) : PLAIN_COLOUR,
                       letters != NULL};
    if (letters)
        rule.traits = (strchr(letters, 'T') ? BLOCK_TRANSPARENT : 0) | (strchr(letters, 'P') ? BLOCK_PASSABLE : 0) |
                      (strchr(letters, 'S') ? BLOCK_STANDABLE : 0);
    return rule;
}

const char *block_name_of_id(int id)
{
    static GPtrArray *lines;
    if (!lines)
        lines = lines_of("data/block_ids.txt");
    for (guint i = 0; i < lines->len; i++) {
        char **words = lines->pdata[i];
        gint64 offset = id - g_ascii_strtoll(words[0], NULL, 10);
        if (offset >= 0 && offset < g_strv_length(words + 1))
            return words[1 + offset];
    }
    return NULL;
}
