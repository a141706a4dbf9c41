/* Compiling generators written in C and C++. The compiler runs confined, like the code that it makes. */
#pragma once

#include "model/bundle.h"

/* The bundle as a worker needs it: each generator in C, whether on its own or wrapped, has its compiled library added.
 * An error holds the compiler's messages, with their lines. */
bundle *compiler_prepare(bundle *files, GError **error);
