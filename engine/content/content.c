#include "content/content.h"

const content_kind OTHER_CONTENT = {"other"};

static const content_kind *const KINDS[] = {&GRID_CONTENT, &VOXELS_CONTENT};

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
