/* Libraries that are loaded only by the runs that use them. cmake/on_demand.cmake writes the macros that use this. */
#pragma once

/* Opens the library and looks the function up, unless `known` has it already. If either is missing, the program ends,
 * as it would have at its start. */
void *library_function(void *_Atomic *known, const char *soname, const char *name);

#define ON_DEMAND(soname, function)                                           \
    (__extension__({                                                          \
        static void *_Atomic known;                                           \
        (__typeof__(&(function)))library_function(&known, soname, #function); \
    }))
