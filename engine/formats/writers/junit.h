#pragma once

#include "base/json.h"

/* A check's result as JUnit's XML, with a test for each requirement. It is for g_free. */
char *junit_write(const char *source, const json_t *result);
