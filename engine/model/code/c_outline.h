/* What a file of C or C++ includes, declares and defines, as far as its tokens tell. */
#pragma once

#include "model/bundle.h"
#include "model/code/tokens.h"

typedef enum c_scope { SCOPE_FILE, SCOPE_CLASS, SCOPE_FUNCTION, SCOPE_OTHER } c_scope;

/* Where a token stands. A namespace counts as the file, and a function's inner blocks as the function. */
typedef struct c_place {
    c_scope scope;
    const char *owner; /* the function's or the class's name, or "" */
} c_place;

typedef struct c_definition {
    const char *name, *qualifier; /* as in qualifier::name, or "" */
} c_definition;

typedef struct c_outline {
    const bundle_file *file;
    tokens *tokens;
    c_place *places;     /* one for each token */
    GPtrArray *includes; /* the names as they are written */
    GPtrArray *declared; /* functions and variables that are defined elsewhere; a class's as Class::name */
    GPtrArray *namespaces;
    GArray *definitions; /* of c_definition: those that other files can use */
    bool has_main, has_void_main, has_generator, has_annotations;
    bool has_optional_main; /* under #ifdef, as a library's own test is. `has_main` is then false */
} c_outline;

bool name_is_cpp(const char *name);

/* Whether a file is one to compile, in either language; and whether it is that or a header. */
bool name_is_c_source(const char *name);
bool name_is_c_code(const char *name);

c_outline *c_outline_of(const bundle_file *file);

void c_outline_free(c_outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(c_outline, c_outline_free)
