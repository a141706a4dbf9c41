#pragma once

#include "model/bundle.h"

/* Whether the file is a backup or an export of one of the LDtk projects among the files. */
bool ldtk_made(const bundle *files, const bundle_file *file);
