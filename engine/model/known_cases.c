#include "model/known_cases.h"

#include <shared_limits.h>

static bool is_among(const json_t *cases, const json_t *found)
{
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (json_equal(json_object_get(json_array_get(cases, i), "seed"), json_object_get(found, "seed")) &&
            json_equal(json_object_get(json_array_get(cases, i), "parameters"), json_object_get(found, "parameters")))
            return true;
    return false;
}

json_t *known_cases_new_in(const json_t *result, const json_t *known)
{
    json_t *added = json_array();
    size_t index;
    json_t *found;
    json_array_foreach(json_object_get(result, "cases"), index, found)
        if (!json_get_flag(found, "is_known") && !is_among(known, found) && !is_among(added, found) &&
            json_array_size(known) + json_array_size(added) < MAX_KNOWN_CASES)
            json_array_append_new(
                added, json_pack("{s:O, s:O, s:O, s:O*}", "requirement", json_object_get(found, "requirement"), "seed",
                                 json_object_get(found, "seed"), "parameters", json_object_get(found, "parameters"),
                                 "is_own", json_object_get(found, "is_own")));
    return added;
}
