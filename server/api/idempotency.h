/* A POST that is sent again with the same Idempotency-Key makes nothing new, and gets the first one's answer. */
#pragma once

#include "api/routes.h"

/* Runs the route's operation, unless this person has run it lately with the same key and options. */
json_t *idempotency_run(const route *route, request *request, GError **error);
