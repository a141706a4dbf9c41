#include "sources/runtime.h"

#include <gnu/libc-version.h>

json_t *runtime_versions(void)
{
    static json_t *versions;
    if (!versions)
        versions = json_pack("{s:s}", "libc", gnu_get_libc_version());
    return versions;
}

void runtime_add(const char *name, const char *version)
{
    json_object_set_new(runtime_versions(), name, json_text(version));
}
