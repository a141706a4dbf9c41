/* The kinds of content that a row can hold. To add one, write a file that defines a `content_kind`, and name it in the
 * list in content.c. */
#pragma once

#include "grid/legend.h"
#include "model/description.h"
#include "toolkit/sample.h"
#include "voxel/chunk.h"

/* Every function is optional, and is given a row's `data`. All but `add_metrics` may call rf_fail. */
typedef struct content_kind {
    const char *name;

    /* Adds its stock metrics to a description, and gives a list of them for `measure`. */
    GArray *(*add_metrics)(json_t *description, const legend *legend, bool knows_solidity);

    /* `cache` starts as NULL for each row, and is for what several metrics share. */
    double (*measure)(const void *data, const GArray *stock, size_t index, void **cache);

    json_t *(*draw)(const void *data);
    uint64_t (*hash)(const void *data);

    /* A copy in the sample's memory, for code that might write to it. */
    const void *(*copy)(const void *data);

    /* From a row as a program sends it. */
    const void *(*read)(rf_sample *sample, const json_t *row);

    /* As blocks, for isovists. It may lower `cut`, the height above which a map leaves blocks out. */
    volume (*to_blocks)(const void *data, rf_sample *sample, palette *palette, int *cut);

    /* It is made of a legend's tiles, so its own picture is a level that can be compared and saved. */
    bool has_tiles;
} content_kind;

/* What one row holds. It lasts until the sample is begun again. */
typedef struct content {
    const content_kind *kind;
    const void *data;
} content;

/* Their data is an rf_grid, an rf_voxels, and whatever its source makes of it. */
extern const content_kind GRID_CONTENT, VOXELS_CONTENT, OTHER_CONTENT;

/* A name that is not in the list, such as "place", gives OTHER_CONTENT. */
const content_kind *content_kind_named(const char *name);
const content_kind *content_kind_of(const description *about);

static inline const void *content_copy(content content)
{
    return content.kind->copy ? content.kind->copy(content.data) : content.data;
}
