/* A value for each of a source's parameters, and their forms in JSON. */
#pragma once

#include "model/description.h"

typedef struct settings {
    double values[MAX_PARAMETERS];
} settings;

/* A set of parameters, a bit for each position. */
typedef struct parameter_set {
    guint8 bits[MAX_PARAMETERS / 8];
} parameter_set;

static inline bool parameter_set_has(const parameter_set *set, size_t position)
{
    return set->bits[position / 8] >> position % 8 & 1;
}

static inline void parameter_set_put(parameter_set *set, size_t position, bool is_member)
{
    set->bits[position / 8] = (guint8)((set->bits[position / 8] & ~(1 << position % 8)) | is_member << position % 8);
}

/* A normal prior is cut off this many standard deviations from its mean. */
enum { NORMAL_PRIOR_REACH = 6 };

/* A number, true or false, or a choice's name. NULL for a choice that does not exist. */
json_t *setting_to_json(const parameter *parameter, double value);
bool setting_from_json(const parameter *parameter, const json_t *json, double *value, GError **error);

/* The value a share of the way through the parameter's range, in which every whole value gets an equal part; or
 * that quantile of its normal prior. */
double setting_at_share(const parameter *parameter, double share);

/* The defaults, with {name: value} from `given` in their place. `named`, if not NULL, gets the ones that were given. */
bool settings_from_json(const description *about, const json_t *given, settings *result, parameter_set *named,
                        GError **error);
json_t *settings_to_json(const description *about, const double *values);

/* Only those that are not at their defaults. */
json_t *settings_changed(const description *about, const double *values);

/* For building such an object a parameter at a time, in order. A vector's numbers all go by its name, and make a list.
 */
void settings_add_to_json(json_t *json, const char *name, const parameter *parameter, double value);

/* The parameters that a search or a randomised run may move: those not `fixed`, which is all of them if it is NULL,
 * and, unless `also` names them, not held by their author. */
bool settings_free_parameters(const description *about, const parameter_set *fixed, const json_t *also,
                              parameter_set *result, GError **error);
