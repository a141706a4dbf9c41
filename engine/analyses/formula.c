#include "analyses/formula.h"

#include "base/expression.h"
#include "base/text.h"

#include <math.h>

char *formula_of_sum(const json_t *names, const double *weights)
{
    GString *sum = g_string_new("");
    for (size_t i = 0; i <= json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && weights[i] == 0)
            continue;
        if (sum->len > 0)
            g_string_append(sum, weights[i] < 0 ? " - " : " + ");
        text_append_number(sum, sum->len > 0 ? fabs(weights[i]) : weights[i]);
        if (name)
            expression_append_name(g_string_append(sum, " * "), name);
    }
    return g_string_free(sum, false);
}
