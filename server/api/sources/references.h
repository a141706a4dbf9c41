/* How a request names a source. It is never a path on the server.
 *
 *     cave        the newest version in the workspace's library, or else a bundled generator
 *     mine.c@3    that version
 *     run:ID      the source of that job, exactly as it ran; run:ID:1 for its second
 */
#pragma once

#include "api/request.h"

named_bundle *reference_resolve(const request *request, const char *reference, GError **error);

/* The same, with the script that the option "with" names, if there is one, added. */
named_bundle *reference_resolve_with(const request *request, const char *reference, const json_t *options,
                                     GError **error);
