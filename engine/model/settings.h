/* A value for each of a source's parameters, and their forms in JSON. */
#pragma once

#include "model/description.h"

typedef struct settings {
    double values[MAX_PARAMETERS];
} settings;

/* A set of parameters, a bit for each position. */
typedef guint64 parameter_set;

static inline parameter_set parameter_bit(size_t position)
{
    return (parameter_set)1 << position;
}

/* A number, true or false, or a choice's name. NULL for a choice that does not exist. */
json_t *setting_to_json(const parameter *parameter, double value);
bool setting_from_json(const parameter *parameter, const json_t *json, double *value, GError **error);

/* The value a share of the way through the parameter's range, in which every whole value gets an equal part. */
double setting_at_share(const parameter *parameter, double share);

/* The defaults, with {name: value} from `given` in their place. `named`, if not NULL, gets the ones that were given. */
bool settings_from_json(const description *about, const json_t *given, settings *result, parameter_set *named,
                        GError **error);
json_t *settings_to_json(const description *about, const double *values);

/* The parameters that a search or a randomised run may move: those not `fixed` and, unless `also` names them, not held
 * by their author. */
bool settings_free_parameters(const description *about, parameter_set fixed, const json_t *also, parameter_set *result,
                              GError **error);
