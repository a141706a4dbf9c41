/* The one language of formulas and conditions:
 *
 *     2 * openness - log(`path length`) ^ 2        density < 0.4 and not style == "wild"
 *
 * A condition is 1 or 0. Whatever is worked out from an undefined value is undefined (NaN), except that, as in SQL,
 * false `and` anything is false, and true `or` anything is true. */
#pragma once

#include "base/json.h"

typedef struct expression expression;

/* The columns that an expression may name. */
typedef struct expression_scope {
    const GPtrArray *names;
    const char *what;         /* "metric", say, for errors */
    const json_t *categories; /* optional: {name: [category]}, for columns whose values are positions in such a list */
    /* It must be a condition. A comma then joins conditions as `and` does, and a bare name may hold " - ". */
    bool is_condition;
} expression_scope;

/* If `rest` is not NULL, a semicolon also ends the expression, and `rest` gets where it ended. */
expression *expression_parse(const char *text, const expression_scope *scope, const char **rest, GError **error);

/* Whether it reads this one of the scope's columns. */
bool expression_uses(const expression *expression, size_t column);

/* Whether its last operation keeps it between 0 and 1: a condition, or logistic(). */
bool expression_is_share(const expression *expression);

/* Gives all the rows of one of the scope's columns. They need last only until the next call. */
typedef const double *column_reader(size_t column, void *context);

/* Writes a value for each row. It allocates nothing, so `read` may leave by longjmp. */
void expression_evaluate(const expression *expression, column_reader *read, void *context, size_t rows, double *values);

/* The conditions that its outermost `and`s join, or just itself. */
GPtrArray *expression_conjuncts(const expression *whole);

/* How far a row is from making a condition false, in the units of what it compares: 0 if it is false, and NaN if it is
 * undefined. `values` has each column's. */
double expression_margin(const expression *condition, const double *values);

/* Appends a name, in backquotes if it needs them. */
void expression_append_name(GString *text, const char *name);

void expression_free(expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(expression, expression_free)
