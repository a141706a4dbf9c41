/* Making variables of the numbers that C and C++ have written into their code, so that they can be found and set: those
 * of #define, const, constexpr and unnamed enums, and the first values of locals and members.
 *
 * A copy of the code is compiled in which each reads a variable of the literal's own type. No line moves. */
#pragma once

#include "model/code/c_project.h"

/* The header that defines the variables, which every file must be made to include. */
#define C_CONSTANTS_HEADER ".constants.h"

typedef struct c_constant {
    const c_outline *outline;
    const token *name, *literal, *after_literal;
    const token *first; /* of its declaration; NULL for a macro or an enum's member */
    c_place place;
    const char *type;     /* of its variable; NULL for the literal's own */
    bool replaces_uses;   /* its definition must stay constant, so it is the uses of its name that change */
    const char *left_out; /* "written", "compile_time" or NULL */
    bool is_variable;     /* in the copy */
    char *short_name, *long_name;
} c_constant;

/* Gives an array of c_constant, of which none is a variable yet. */
GArray *c_constants_find(const c_project *project);

/* The changed files, and the header. */
bundle *c_constants_rewrite(const c_project *project, const GArray *constants);

/* Leaves out those that the compiler's messages about the copy point at. Gives false if they point at none. */
bool c_constants_blame(const c_project *project, GArray *constants, const char *messages);

/* As engine/sources/c/statics.h takes them. */
json_t *c_constants_to_json(const GArray *constants);
