#include "formats/levels/tiled_xml.h"

#include "base/error.h"
#include "base/text.h"

#include <expat.h>
#include <string.h>

enum { DEEPEST_ELEMENT = 64 };

typedef struct conversion {
    XML_Parser parser;
    json_t *root;
    json_t *open[DEEPEST_ELEMENT];
    int depth;
    bool is_too_deep, in_data;
    GString *cells;
} conversion;

/* The list in its parent that each kind of element joins. */
static const char *list_for(const char *tag)
{
    static const char *const LISTS[][2] = {{"layer", "layers"},   {"group", "layers"}, {"tileset", "tilesets"},
                                           {"chunk", "chunks"},   {"tile", "tiles"},   {"property", "properties"},
                                           {"object", "objects"}, {"image", "images"}};
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++)
        if (g_str_equal(tag, LISTS[i][0]))
            return LISTS[i][1];
    return "others";
}

static void copy_attributes(json_t *element, const char **attributes)
{
    static const char *const NUMBERS[] = {"width",     "height",     "x",      "y",       "firstgid", "id",
                                          "tilewidth", "tileheight", "margin", "spacing", NULL};
    for (; *attributes; attributes += 2) {
        double number;
        bool is_number = g_strv_contains(NUMBERS, attributes[0]) && text_to_number(attributes[1], &number);
        json_object_set_new(element, attributes[0], is_number ? json_measure(number) : json_string(attributes[1]));
    }
}

static void append_xml_tile(GString *cells, const char **attributes)
{
    while (*attributes && !g_str_equal(*attributes, "gid"))
        attributes += 2;
    g_string_append_c(g_string_append(cells, *attributes ? attributes[1] : "0"), ',');
}

static json_t *add_child(conversion *conversion, json_t *parent, const char *tag)
{
    json_t *element =
        json_pack("{s:s, s:I}", "element", tag, "line", (json_int_t)XML_GetCurrentLineNumber(conversion->parser));
    if (!parent)
        return conversion->root = element;
    if (g_str_equal(tag, "objectgroup")) {
        json_object_set_new(parent, tag, element);
        return element;
    }
    if (!json_is_array(json_object_get(parent, list_for(tag))))
        json_object_set_new(parent, list_for(tag), json_array());
    json_array_append_new(json_object_get(parent, list_for(tag)), element);
    if (g_str_equal(tag, "layer"))
        json_object_update_new(element, json_pack("{s:s, s:I}", "type", "tilelayer", "offset",
                                                  (json_int_t)XML_GetCurrentByteIndex(conversion->parser)));
    return element;
}

static void begin_element(void *data, const char *tag, const char **attributes)
{
    conversion *conversion = data;
    if (conversion->depth == DEEPEST_ELEMENT) {
        conversion->is_too_deep = true;
        XML_StopParser(conversion->parser, false);
        return;
    }
    json_t *parent = conversion->depth > 0 ? conversion->open[conversion->depth - 1] : NULL;
    json_t *element = parent;
    if (conversion->in_data && g_str_equal(tag, "tile")) {
        append_xml_tile(conversion->cells, attributes);
    } else {
        /* JSON has no level for these two: what they hold belongs to their parent. */
        if (!parent || !(g_str_equal(tag, "data") || g_str_equal(tag, "properties")))
            element = add_child(conversion, parent, tag);
        copy_attributes(element, attributes);
        g_string_truncate(conversion->cells, 0);
    }
    conversion->in_data |= g_str_equal(tag, "data");
    conversion->open[conversion->depth++] = element;
}

static void end_element(void *data, const char *tag)
{
    conversion *conversion = data;
    if (conversion->is_too_deep)
        return;
    json_t *element = conversion->open[--conversion->depth];
    if (g_str_equal(tag, "data") || g_str_equal(tag, "chunk"))
        json_object_set_new(element, "data", json_string_nocheck(conversion->cells->str));
    conversion->in_data &= !g_str_equal(tag, "data");
}

static void add_text(void *data, const char *text, int length)
{
    conversion *conversion = data;
    if (conversion->in_data)
        g_string_append_len(conversion->cells, text, length);
}

json_t *tiled_xml_to_json(const bundle_file *file, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    if (!text)
        return NULL;
    g_autoptr(GString) cells = g_string_new("");
    conversion conversion = {.parser = XML_ParserCreate("UTF-8"), .cells = cells};
    XML_SetUserData(conversion.parser, &conversion);
    XML_SetElementHandler(conversion.parser, begin_element, end_element);
    XML_SetCharacterDataHandler(conversion.parser, add_text);
    g_strchug(text);
    bool parsed = XML_Parse(conversion.parser, text, (int)strlen(text), true) == XML_STATUS_OK;
    unsigned long line = XML_GetCurrentLineNumber(conversion.parser);
    const char *problem = XML_ErrorString(XML_GetErrorCode(conversion.parser));
    XML_ParserFree(conversion.parser);
    json_auto_t *root = conversion.root;
    if (conversion.is_too_deep)
        return fail_null(error, ERROR_TOO_LARGE, "line %lu is nested more than %d deep", line, DEEPEST_ELEMENT);
    if (!parsed)
        return fail_null(error, ERROR_INPUT, "line %lu is not valid XML: %s", line, problem);
    return json_incref(root);
}
