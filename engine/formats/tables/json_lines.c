#include "formats/tables/json_lines.h"

#include "base/names.h"

enum { FLAGS = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL };

bool json_lines_is_name(const char *file_name)
{
    return name_has_ending(file_name, ".jsonl") || name_has_ending(file_name, ".ndjson");
}

/* Python writes NaN and Infinity, which JSON lacks. */
json_t *json_line_parse(const char *start, size_t length, json_error_t *problem)
{
    json_t *parsed = json_loadb(start, length, FLAGS, problem);
    if (parsed)
        return parsed;
    g_autoptr(GRegex) undefined = g_regex_new("\"(?:[^\"\\\\]|\\\\.)*+\"(*SKIP)(*FAIL)|NaN|-?Infinity", 0, 0, NULL);
    g_autofree char *mended = g_regex_replace_literal(undefined, start, (gssize)length, 0, "null", 0, NULL);
    return mended ? json_loads(mended, FLAGS, problem) : NULL;
}

json_t *json_row_flatten(json_t *object)
{
    json_t *members = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (!json_is_object(value))
            json_object_set_nocheck(members, name, value);
        bool is_plain = g_str_equal(name, "metrics") || g_str_equal(name, "parameters");
        const char *inner_name;
        json_t *inner;
        json_object_foreach(value, inner_name, inner) {
            g_autofree char *joined = g_strconcat(name, ".", inner_name, NULL);
            json_object_set_nocheck(members, is_plain ? inner_name : joined, inner);
        }
    }
    return members;
}
