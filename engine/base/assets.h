/* Files built into the program, so that it needs nothing beside it. cmake/embed.cmake writes the list. */
#pragma once

#include <glib.h>

typedef struct asset {
    const char *name;
    const char *start, *end; /* a NUL follows, so text can be used as it lies */
} asset;

/* In order of name, and ended by one with no name. */
extern const asset ASSETS[];

const asset *asset_find(const char *name);

static inline size_t asset_size(const asset *asset)
{
    return (size_t)(asset->end - asset->start);
}

GBytes *asset_bytes(const asset *asset);

/* What follows `folder`, such as "web/", in the asset's name; NULL if it lies elsewhere. */
const char *asset_name_in(const asset *asset, const char *folder);
