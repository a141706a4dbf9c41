#include "base/digest.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

/* Without this, libsodium hashes with its slowest code. */
__attribute__((constructor)) static void start_sodium(void)
{
    if (sodium_init() < 0)
        g_error("libsodium could not start");
}

digest digest_of(const void *bytes, size_t size)
{
    unsigned char hash[16];
    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    digest result;
    sodium_bin2hex(result.text, sizeof result.text, hash, sizeof hash);
    return result;
}

digest digest_of_text(const char *text)
{
    return digest_of(text, strlen(text));
}

char *random_name(size_t random_bytes)
{
    g_autofree unsigned char *bytes = g_malloc(random_bytes);
    randombytes_buf(bytes, random_bytes);
    return sodium_bin2hex(g_malloc(2 * random_bytes + 1), 2 * random_bytes + 1, bytes, random_bytes);
}
