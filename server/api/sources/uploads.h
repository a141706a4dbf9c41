/* Files that come in a request's body. */
#pragma once

#include "api/request.h"

/* A form's files; or the option "files", [{name, text}] or [{name, base64}]; or those that "upload" names. The reading
 * options are in "options". It is unsealed. */
bundle *upload_read(const request *request, GError **error);

bool upload_is_allowed(const request *request, GError **error);

/* NULL if it is not valid. */
GBytes *upload_decode_base64(const char *text);
