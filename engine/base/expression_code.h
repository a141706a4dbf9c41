/* What expression_parser.c makes and expression.c runs: the operations of a stack machine, in postfix order. */
#pragma once

#include "base/expression.h"

typedef enum opcode {
    /* These push a value. */
    OP_NUMBER,
    OP_COLUMN,
    /* These change the top one. */
    OP_NEGATE,
    OP_NOT,
    OP_ABS,
    OP_EXP,
    OP_LOG,
    OP_SQRT,
    OP_LOGISTIC,
    /* These join the top two. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    /* So do these, which give 1 or 0. */
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
} opcode;

static inline size_t opcode_operands(opcode code)
{
    return (size_t)(code >= OP_NEGATE) + (code >= OP_ADD);
}

static inline bool opcode_is_condition(opcode code)
{
    return code == OP_NOT || code >= OP_LESS;
}

/* A function of one value ignores `right`. */
double opcode_apply(opcode code, double left, double right);

typedef struct instruction {
    opcode code;
    double number;
    size_t column;
} instruction;

struct expression {
    GArray *instructions;
    size_t stack_height;
};
