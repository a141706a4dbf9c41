#include "voxel/place.h"

static place least(place one, place other)
{
    return (place){MIN(one.x, other.x), MIN(one.y, other.y), MIN(one.z, other.z)};
}

static place greatest(place one, place other)
{
    return (place){MAX(one.x, other.x), MAX(one.y, other.y), MAX(one.z, other.z)};
}

static place moved(place cell, int by)
{
    return (place){cell.x + by, cell.y + by, cell.z + by};
}

box box_at(place low, place size)
{
    return (box){low, {low.x + size.x - 1, low.y + size.y - 1, low.z + size.z - 1}};
}

box box_overlap(box one, box other)
{
    return (box){greatest(one.low, other.low), least(one.high, other.high)};
}

box box_around(box one, box other)
{
    return (box){least(one.low, other.low), greatest(one.high, other.high)};
}

box box_grown(box box, int margin)
{
    return (struct box){moved(box.low, -margin), moved(box.high, margin)};
}

json_t *place_to_json(place cell)
{
    return json_pack("[i, i, i]", cell.x, cell.y, cell.z);
}

static int coordinate(const json_t *list, size_t index)
{
    double value = json_number_value(json_array_get(list, index));
    return (int)CLAMP(value, -WORLD_EDGE, WORLD_EDGE);
}

place place_from_json(const json_t *json)
{
    return (place){coordinate(json, 0), coordinate(json, 1), coordinate(json, 2)};
}

json_t *box_to_json(box box)
{
    return json_pack("{s:o, s:o}", "low", place_to_json(box.low), "high", place_to_json(box.high));
}

box box_from_json(const json_t *json)
{
    if (!json_is_object(json))
        return EVERYWHERE;
    return (box){place_from_json(json_object_get(json, "low")), place_from_json(json_object_get(json, "high"))};
}

uint64_t place_hash(place cell, uint64_t seed)
{
    uint64_t column = (uint64_t)(uint32_t)cell.x << 32 | (uint32_t)cell.z;
    return rf_mix_bits(rf_mix_bits(rf_mix_bits(seed + 1) + column) + (uint32_t)cell.y);
}
