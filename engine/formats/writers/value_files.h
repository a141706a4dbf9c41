/* Content that has no tiles, as a file. It is a picture's `value`, of the kind that its `content` names. */
#pragma once

#include "base/json.h"

/* The file type that suits the picture. */
const char *value_usual_type(const json_t *picture);

/* Whether it is saved in this type as its value, and not as what its visualiser drew. */
bool value_is_saved_as(const json_t *picture, const char *type);

GBytes *value_write(const json_t *picture, const char *type, GError **error);
