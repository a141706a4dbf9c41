/* The part of libclingo's C interface that is used here. Debian ships the library without its header. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct clingo_control clingo_control;
typedef struct clingo_atoms clingo_atoms;
typedef struct clingo_model clingo_model;
typedef struct clingo_search clingo_search;
typedef uint64_t clingo_symbol;
typedef int32_t clingo_literal;

typedef struct clingo_part {
    const char *name;
    const clingo_symbol *parameters;
    size_t parameter_count;
} clingo_part;

enum { CLINGO_NUMBER = 1, CLINGO_STRING = 4, CLINGO_FUNCTION = 5 };
enum { CLINGO_EVENT_MODEL = 0, CLINGO_OUT_OF_MEMORY = 3 };

typedef void clingo_logger(int code, const char *message, void *context);
typedef bool clingo_listener(unsigned event, void *model, void *context, bool *go_on);

void clingo_version(int *major, int *minor, int *revision);

int clingo_error_code(void);
const char *clingo_error_message(void);

bool clingo_control_new(const char *const *arguments, size_t count, clingo_logger *logger, void *context,
                        unsigned most_messages, clingo_control **control);
void clingo_control_free(clingo_control *control);
bool clingo_control_add(clingo_control *control, const char *part, const char *const *parameters, size_t count,
                        const char *text);
bool clingo_control_ground(clingo_control *control, const clingo_part *parts, size_t count, void *callback,
                           void *context);
bool clingo_control_solve(clingo_control *control, unsigned mode, const clingo_literal *assumptions, size_t count,
                          clingo_listener *listener, void *context, clingo_search **search);
bool clingo_solve_handle_get(clingo_search *search, unsigned *result);
bool clingo_solve_handle_close(clingo_search *search);
bool clingo_model_is_true(const clingo_model *model, clingo_literal literal, bool *is_true);

bool clingo_control_symbolic_atoms(const clingo_control *control, const clingo_atoms **atoms);
bool clingo_signature_create(const char *name, uint32_t arity, bool positive, uint64_t *signature);
bool clingo_symbolic_atoms_begin(const clingo_atoms *atoms, const uint64_t *signature, uint64_t *place);
bool clingo_symbolic_atoms_next(const clingo_atoms *atoms, uint64_t place, uint64_t *next);
bool clingo_symbolic_atoms_is_valid(const clingo_atoms *atoms, uint64_t place, bool *is_valid);
bool clingo_symbolic_atoms_is_fact(const clingo_atoms *atoms, uint64_t place, bool *is_fact);
bool clingo_symbolic_atoms_symbol(const clingo_atoms *atoms, uint64_t place, clingo_symbol *symbol);
bool clingo_symbolic_atoms_literal(const clingo_atoms *atoms, uint64_t place, clingo_literal *literal);

int clingo_symbol_type(clingo_symbol symbol);
bool clingo_symbol_number(clingo_symbol symbol, int *number);
bool clingo_symbol_string(clingo_symbol symbol, const char **text);
bool clingo_symbol_name(clingo_symbol symbol, const char **name);
bool clingo_symbol_arguments(clingo_symbol symbol, const clingo_symbol **arguments, size_t *count);
bool clingo_symbol_to_string_size(clingo_symbol symbol, size_t *size);
bool clingo_symbol_to_string(clingo_symbol symbol, char *text, size_t size);

#include <on_demand/clingo.h>
