/* Files that come in a request's body. */
#pragma once

#include "api/request.h"

/* The option "files", [{name, text}] or [{name, base64}], with the reading options in "options". It is unsealed. */
bundle *upload_read(const request *request, GError **error);

bool upload_is_allowed(const request *request, GError **error);

/* NULL if it is not valid. */
GBytes *upload_decode_base64(const char *text);
