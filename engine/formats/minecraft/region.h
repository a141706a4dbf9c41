/* Region files: 32 by 32 chunks, each compressed by itself. */
#pragma once

#include "model/bundle.h"
#include "voxel/chunk.h"

enum { REGION_MAX_CHUNK_BYTES = 64 << 20 };

/* Reads the finished chunks of one world's region files, a list of bundle_file. A damaged chunk gets a note, with its
 * position, and the rest load. `files` has any chunks that were too large for their region. */
bool regions_read(const GPtrArray *regions, const bundle *files, const chunk_sink *sink, GError **error);
