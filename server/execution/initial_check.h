/* The repeatability check: does a seed always give the same sample? Only then may rows be cached, and made again to be
 * shown. The check also gives a first measure of the source's speed. */
#pragma once

#include "execution/loaded_source.h"

/* Does nothing after the first time. The verdict is left in `source->unrepeatable`. */
bool initial_check_run(loaded_source *source, const requester *requester, GError **error);
