/* Content hashes, which name sources and cached rows, and random names for things that have links. */
#pragma once

#include <stddef.h>

/* 128 bits of BLAKE2b, in hexadecimal. */
typedef struct digest {
    char text[33];
} digest;

digest digest_of(const void *bytes, size_t size);
digest digest_of_text(const char *text);

enum { ID_BYTES = 8, TOKEN_BYTES = 20 };

/* Unguessable, and safe in an address. It is for g_free. */
char *random_name(size_t random_bytes);
