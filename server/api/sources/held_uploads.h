/* Files that were uploaded to be looked at before they are saved. They are only in memory, and only their sender can
 * name them, so an import that is abandoned leaves nothing behind. */
#pragma once

#include "api/request.h"

/* A reference to an upload is this, and then its id. */
#define UPLOAD_PREFIX "upload:"

#define UPLOAD_IS_GONE "The server no longer holds those files. Import them again."

/* The files as they were sent, or NULL if the caller holds none under that id. */
bundle *held_upload_files(const request *request, const char *id);

/* The same as a source, or NULL if the reference is not to one. */
named_bundle *held_upload_resolve(const request *request, const char *reference);
