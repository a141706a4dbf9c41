/* Pictures that visualisers make. The calls that build them are in rangefinder.h. As JSON, a picture is one of
 *
 *     {kind: "grid", rows, legend}
 *     {kind: "voxels", ...}                           see voxel/voxels.h
 *     {kind: "graph", ...}                            see content/graph_picture.h
 *     {kind: "record", value}
 *     {kind: "text", text}
 *     {kind: "image", width, height, pixels}          red, green, blue and opacity bytes, in base64
 *     {kind: "shapes", width, height, shapes}         each is [name, colour, numbers...], and text ends with its words
 */
#pragma once

#include "base/json.h"

#include <rangefinder.h>

enum { PICTURE_MAX_SHAPES = 200000, PICTURE_MAX_SIDE = 4096 };

struct rf_picture {
    rf_sample *sample;
    json_t *json; /* the sample releases it */
};

/* Takes the JSON. */
rf_picture *picture_from_json(rf_sample *sample, json_t *json);
