/* Positions in a world. y is up, as in Minecraft. */
#pragma once

#include "base/json.h"

#include <rangefinder.h>

/* Minecraft's own worlds end at 30,000,000. */
enum { WORLD_EDGE = 1 << 25 };

/* A cell. As a place to stand, it is the cell of the player's head. */
typedef struct place {
    int x, y, z;
} place;

/* Both corners are included. */
typedef struct box {
    place low, high;
} box;

static const box EVERYWHERE = {{-WORLD_EDGE, -WORLD_EDGE, -WORLD_EDGE}, {WORLD_EDGE, WORLD_EDGE, WORLD_EDGE}};
static const box NOWHERE = {{WORLD_EDGE, WORLD_EDGE, WORLD_EDGE}, {-WORLD_EDGE, -WORLD_EDGE, -WORLD_EDGE}};

static inline bool box_is_empty(box box)
{
    return box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z;
}

static inline bool box_holds(box box, place cell)
{
    return cell.x >= box.low.x && cell.x <= box.high.x && cell.y >= box.low.y && cell.y <= box.high.y &&
           cell.z >= box.low.z && cell.z <= box.high.z;
}

static inline place box_size(box box)
{
    return (place){box.high.x - box.low.x + 1, box.high.y - box.low.y + 1, box.high.z - box.low.z + 1};
}

box box_at(place low, place size);
box box_overlap(box one, box other);
box box_around(box one, box other);
box box_grown(box box, int margin);

/* [x, y, z] */
json_t *place_to_json(place cell);
place place_from_json(const json_t *json);

/* {low, high}. A missing box is EVERYWHERE. */
json_t *box_to_json(box box);
box box_from_json(const json_t *json);

uint64_t place_hash(place cell, uint64_t seed);

/* Whether a seeded fraction of all places includes this one. Every world picks alike. */
static inline bool place_is_picked(place cell, uint32_t seed, double fraction)
{
    return rf_bits_to_unit(place_hash(cell, seed)) < fraction;
}
