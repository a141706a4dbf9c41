/* Branch distances, as search-based testing uses them (Korel, 1990). */
#include "base/expression_code.h"

#include <math.h>

/* The start of the operand that ends just before `end`. */
static size_t operand_start(const instruction *code, size_t end)
{
    for (size_t wanted = 1; wanted > 0; wanted += opcode_operands(code[end].code) - 1)
        end--;
    return end;
}

static void add_conjuncts(GPtrArray *parts, const expression *whole, size_t start, size_t end)
{
    const instruction *code = &g_array_index(whole->instructions, instruction, 0);
    while (code[end - 1].code == OP_AND) {
        size_t middle = operand_start(code, end - 1);
        add_conjuncts(parts, whole, middle, end - 1);
        end = middle;
    }
    expression *part = g_new(expression, 1);
    *part = (expression){g_array_new(false, false, sizeof(instruction)), whole->stack_height};
    g_array_append_vals(part->instructions, code + start, (guint)(end - start));
    g_ptr_array_add(parts, part);
}

GPtrArray *expression_conjuncts(const expression *whole)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)expression_free);
    add_conjuncts(parts, whole, 0, whole->instructions->len);
    return parts;
}

typedef struct operand {
    double value, to_false, to_true;
} operand;

static operand combine(opcode code, operand left, operand right)
{
    double value = opcode_apply(code, left.value, right.value);
    double gap = code >= OP_LESS ? fabs(left.value - right.value) : 1;
    if (code == OP_NOT)
        return (operand){value, left.to_true, left.to_false};
    if (code == OP_AND)
        return (operand){value, fmin(left.to_false, right.to_false), left.to_true + right.to_true};
    if (code == OP_OR)
        return (operand){value, left.to_false + right.to_false, fmin(left.to_true, right.to_true)};
    return (operand){value, value != 0 ? gap : 0, value != 0 ? 0 : gap};
}

double expression_margin(const expression *condition, const double *values)
{
    operand *stack = g_newa0(operand, (condition->stack_height + 1));
    size_t height = 0;
    for (guint i = 0; i < condition->instructions->len; i++) {
        const instruction *next = &g_array_index(condition->instructions, instruction, i);
        size_t operands = opcode_operands(next->code);
        height -= operands;
        double pushed = next->code == OP_COLUMN ? values[next->column] : next->number;
        stack[height] = operands > 0 ? combine(next->code, stack[height], stack[height + operands - 1])
                                     : (operand){pushed, pushed != 0, pushed == 0};
        height++;
    }
    return isnan(stack->value) ? NAN : stack->to_false;
}
