/* Zip and tar archives: opening those in a bundle, and writing a zip. */
#pragma once

#include "model/bundle.h"

/* All the archives of one source may inflate to this much between them. */
enum { ARCHIVE_MAX_INFLATED_BYTES = BUNDLE_MAX_BYTES };

/* The bundle, with each archive replaced by the files in it. A lone archive gives the names that its folder would;
 * otherwise they begin with the archive's name. Archives within archives stay closed. What could not be read is named
 * in a sentence appended to `notes`, and the rest loads. The result keeps the hash and packed form of `files`. */
bundle *archive_expand(bundle *files, json_t *notes, GError **error);

/* The bundle's files as a zip. */
GBytes *archive_zip(const bundle *files);
