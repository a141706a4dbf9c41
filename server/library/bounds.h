/* Accepting discovered parameters, from the command line or over HTTP. */
#pragma once

#include "jobs/job.h"

/* Tries both ends of each parameter in `exposed`, and stores them if they work. Gives the files with those applied. */
bundle *library_accept_bounds(const services *services, const requester *requester, gint64 workspace,
                              const named_bundle *named, const char *exposed, GError **error);
