#include "base/expression_code.h"

#include <math.h>
#include <string.h>

enum { ROWS_A_BLOCK = 128 };

static const instruction *instruction_at(const expression *expression, size_t index)
{
    return &g_array_index(expression->instructions, instruction, index);
}

static inline double apply(opcode code, double left, double right)
{
    if (code == OP_AND && (left == 0 || right == 0))
        return 0;
    if (code == OP_OR && (fabs(left) > 0 || fabs(right) > 0))
        return 1;
    if (isnan(left) || isnan(right))
        return NAN;
    /* clang-format off */
    switch (code) {
    case OP_NEGATE:   return 0 - left;
    case OP_NOT:      return left == 0;
    case OP_ABS:      return fabs(left);
    case OP_EXP:      return exp(left);
    case OP_LOG:      return log(left);
    case OP_SQRT:     return sqrt(left);
    case OP_LOGISTIC: return 1 / (1 + exp(-left));
    case OP_ADD:      return left + right;
    case OP_SUBTRACT: return left - right;
    case OP_MULTIPLY: return left * right;
    case OP_DIVIDE:   return right == 0 ? NAN : left / right;
    case OP_POWER:    return pow(left, right);
    case OP_MIN:      return fmin(left, right);
    case OP_MAX:      return fmax(left, right);
    case OP_LESS:     return left < right;
    case OP_AT_MOST:  return left <= right;
    case OP_GREATER:  return left > right;
    case OP_AT_LEAST: return left >= right;
    case OP_EQUAL:    return left == right;
    case OP_UNEQUAL:  return left != right;
    default:          return code == OP_AND; /* neither side settled it above */
    }
    /* clang-format on */
}

double opcode_apply(opcode code, double left, double right)
{
    return apply(code, left, right);
}

void expression_evaluate(const expression *expression, column_reader *read, void *context, size_t rows, double *values)
{
    double *stack = g_newa0(double, (expression->stack_height * MIN(rows, ROWS_A_BLOCK) + 1));
    for (size_t first = 0; first < rows; first += ROWS_A_BLOCK) {
        size_t count = MIN(rows - first, ROWS_A_BLOCK);
        size_t height = 0;
        for (size_t i = 0; i < expression->instructions->len; i++) {
            const instruction *next = instruction_at(expression, i);
            size_t operands = opcode_operands(next->code);
            height -= operands;
            double *top = stack + count * height++;
            const double *right = operands == 2 ? top + count : top;
            if (next->code == OP_COLUMN)
                memcpy(top, read(next->column, context) + first, count * sizeof *top);
            else
                for (size_t row = 0; row < count; row++)
                    top[row] = next->code == OP_NUMBER ? next->number : apply(next->code, top[row], right[row]);
        }
        memcpy(values + first, stack, count * sizeof *values);
    }
}

bool expression_uses(const expression *expression, size_t column)
{
    for (size_t i = 0; i < expression->instructions->len; i++)
        if (instruction_at(expression, i)->code == OP_COLUMN && instruction_at(expression, i)->column == column)
            return true;
    return false;
}

bool expression_is_share(const expression *expression)
{
    opcode last = instruction_at(expression, expression->instructions->len - 1)->code;
    return last == OP_LOGISTIC || opcode_is_condition(last);
}

void expression_free(expression *expression)
{
    g_array_unref(expression->instructions);
    g_free(expression);
}
