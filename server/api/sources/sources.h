#pragma once

#include "api/request.h"

/* Whether the caller may put something in the library under the name in the request's path. */
bool sources_check_saving(const request *request, GError **error);

/* For mix_file_resolve, with the request as its context. */
bundle *sources_resolve_member(const char *source, const void *request, GError **error);
