/* A body of multipart/form-data, taken apart as it arrives. Its parts with a file name are files, and each of the
 * others is one member of what would be a JSON body. */
#pragma once

#include "model/bundle.h"

/* Room for the most that a source may hold, with each file's headers. */
enum { FORM_MAX_BYTES = BUNDLE_MAX_BYTES + (64 << 20) };

struct MHD_Connection;
typedef struct form form;

bool form_is_sent(struct MHD_Connection *connection);

form *form_new(struct MHD_Connection *connection, GError **error);
bool form_add(form *form, const char *bytes, size_t size, GError **error);

/* Gives the members, and in `files` an unsealed bundle. */
json_t *form_finish(form *form, bundle **files, GError **error);

void form_free(form *form);
