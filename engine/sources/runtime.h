/* The versions of the compiler and the libraries that this process's rows depend on. They are part of the cache key. */
#pragma once

#include "base/json.h"

void runtime_add(const char *name, const char *version);

/* {name: version} */
json_t *runtime_versions(void);
