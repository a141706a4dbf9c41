/* The kinds of content that a row can hold. To add one, write a file that defines a `content_kind`, and name it in the
 * list in content.c. */
#pragma once

#include "grid/legend.h"
#include "model/description.h"
#include "toolkit/sample.h"
#include "voxel/chunk.h"

/* What a source knows of its content, beyond the kind. */
typedef struct content_traits {
    const legend *legend;
    bool knows_solidity;
    bool has_roles;       /* its graphs are known to have a start and an exit */
    const json_t *fields; /* of its records, as fields.h learns them */
} content_traits;

/* Every function is optional, and is given a row's `data`. All but `add_metrics` may call rf_fail. */
typedef struct content_kind {
    const char *name;

    /* Adds its stock metrics to a description, and gives a list of them for `measure`. */
    GArray *(*add_metrics)(json_t *description, const content_traits *traits);

    /* `cache` starts as NULL for each row, and is for what several metrics share. */
    double (*measure)(rf_sample *sample, const void *data, const GArray *stock, size_t index, void **cache);

    json_t *(*draw)(rf_sample *sample, const void *data);
    uint64_t (*hash)(const void *data);

    /* A copy in the sample's memory, for code that might write to it. */
    const void *(*copy)(const void *data);

    /* From the JSON that a generator gave, which outlasts the result. */
    const void *(*read)(rf_sample *sample, const json_t *value);

    /* As blocks, for isovists. It may lower `cut`, the height above which a map leaves blocks out. */
    volume (*to_blocks)(const void *data, rf_sample *sample, palette *palette, int *cut);

    /* It is made of a legend's tiles, so its own picture is a level that can be compared and saved. */
    bool has_tiles;

    /* For content that has no tiles: what `export` saves. */
    json_t *(*to_json)(const void *data);
} content_kind;

/* What one row holds. It lasts until the sample is begun again. */
typedef struct content {
    const content_kind *kind;
    const void *data;
} content;

/* Each one's data is the rangefinder.h type of its name, but for the last, whose data is its source's own affair. */
extern const content_kind GRID_CONTENT, VOXELS_CONTENT, HEIGHTS_CONTENT, GRAPH_CONTENT, RECORD_CONTENT, TEXT_CONTENT,
    OTHER_CONTENT;

/* A name that is not in the list, such as "place", gives OTHER_CONTENT. */
const content_kind *content_kind_named(const char *name);
const content_kind *content_kind_of(const description *about);

/* For `add_metrics`. An author's own metric takes the place of the stock one of its name. */
void content_add_stock_metric(GArray *list, json_t *description, const metric *about, const void *item);

/* For a kind whose list is of positions, as ints, in a table of metrics that ends with one that has no name. */
GArray *content_add_stock_metrics(json_t *description, const metric *table);

static inline const void *content_copy(content content)
{
    return content.kind->copy ? content.kind->copy(content.data) : content.data;
}
