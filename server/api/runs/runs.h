/* What the operations on jobs share with the socket's feeds. */
#pragma once

#include "api/request.h"

/* Submits the job that a body such as {"kind": "era", "source": "cave"} asks for. */
job *runs_submit(const request *request, const json_t *body, bool is_preview, GError **error);

/* The job with its result and its tables. */
json_t *runs_show(job *job);
