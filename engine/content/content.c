#include "content/content.h"

const content_kind OTHER_CONTENT = {"other"};

static const content_kind *const KINDS[] = {&GRID_CONTENT,  &VOXELS_CONTENT, &HEIGHTS_CONTENT,
                                            &GRAPH_CONTENT, &RECORD_CONTENT, &TEXT_CONTENT};

const content_kind *content_kind_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (g_str_equal(name, KINDS[i]->name))
            return KINDS[i];
    return &OTHER_CONTENT;
}

const content_kind *content_kind_of(const description *about)
{
    return content_kind_named(json_get_text(about->json, "content", ""));
}

void content_add_stock_metric(GArray *list, json_t *description, const metric *about, const void *item)
{
    if (description_has_metric(description, about->name))
        return;
    description_add_metric(description, about);
    g_array_append_vals(list, item, 1);
}

GArray *content_add_stock_metrics(json_t *description, const metric *table)
{
    GArray *list = g_array_new(false, false, sizeof(int));
    for (int i = 0; table[i].name; i++)
        content_add_stock_metric(list, description, &table[i], &i);
    return list;
}
