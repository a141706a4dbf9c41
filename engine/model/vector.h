/* Vector parameters, such as a network's latent code. */
#pragma once

#include "model/description.h"

bool vector_is_one(const json_t *described);

/* Adds a parameter for each of its numbers. Their names are kept in `names`. */
bool vector_parse(const json_t *described, GArray *parameters, GStringChunk *names, GError **error);

/* The entry in a description for the vector that starts with this parameter. */
json_t *vector_describe(const parameter *first);

/* A setting is a list, the same between commas, one number for all, or "random:N" for the Nth draw from the prior. */
bool vector_setting_from_json(const parameter *first, const json_t *json, double *values, GError **error);
