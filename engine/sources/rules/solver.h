/* A specification, grounded by libclingo, and the ways to read and solve it. */
#pragma once

#include "sources/rules/clingo.h"
#include "sources/rules/specification.h"

typedef struct solver {
    clingo_control *control;
    const specification *rules;
    GString *messages;
} solver;

typedef struct atom {
    const clingo_symbol *terms;
    clingo_literal literal;
    bool is_fact;
} atom;

/* Grounds the rules at these settings, with `scaffold`, the engine's own statements, added. */
solver *solver_new(const specification *rules, const double *settings, const char *scaffold, GError **error);
void solver_free(solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(solver, solver_free)

/* Arrays of atom: all of a predicate's, or only those that hold in every answer. */
GArray *solver_atoms(const solver *solver, const char *name, uint32_t arity);
GArray *solver_facts(const solver *solver, const char *name, uint32_t arity);

/* Calls `visit`, if there is one, for each answer until it gives false. Gives whether there was any. */
typedef bool answer_visitor(const clingo_model *answer, void *context);
bool solver_solve(solver *solver, const GArray *assumptions, answer_visitor *visit, void *context);

static inline bool answer_holds(const clingo_model *answer, clingo_literal literal)
{
    bool is_true = false;
    return literal != 0 && clingo_model_is_true(answer, literal, &is_true) && is_true;
}

/* A term as it is written; and the same for a person, with no quotes on strings and spaces between a tuple's parts. */
char *term_text(clingo_symbol term);
char *term_words(clingo_symbol term);

/* 0 for what is not a number. */
int term_number(clingo_symbol term);

/* Whether the term is this name, with so many arguments. */
bool term_is(clingo_symbol term, const char *name, size_t arity);
clingo_symbol term_argument(clingo_symbol term, size_t position);
