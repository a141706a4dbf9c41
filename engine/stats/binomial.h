/* What a count of events says about their rate. */
#pragma once

#include "base/json.h"

/* Clopper and Pearson's exact 95% interval. With no events it is one-sided, as the rule of three is. */
double binomial_low(size_t events, size_t trials);
double binomial_high(size_t events, size_t trials);

/* {count, of, value, low, high} */
json_t *binomial_to_json(size_t events, size_t trials);

/* "3 in 10,000" or "12%", for g_free. */
char *rate_text(double rate);
