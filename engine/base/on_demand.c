#include "base/on_demand.h"

#include <dlfcn.h>
#include <glib.h>

void *library_function(void *_Atomic *known, const char *soname, const char *name)
{
    void *function = *known;
    if (function)
        return function;
    void *library = dlopen(soname, RTLD_LAZY);
    function = library ? dlsym(library, name) : NULL;
    if (!function)
        g_error("%s", dlerror());
    *known = function;
    return function;
}
