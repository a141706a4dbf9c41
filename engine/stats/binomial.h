/* What a count of events says about their rate. */
#pragma once

#include "base/json.h"

/* Clopper and Pearson's exact 95% interval. */
double binomial_low(size_t events, size_t trials);
double binomial_high(size_t events, size_t trials);

/* What no event in so many trials shows the rate to be under, at 95%: the rule of three, exactly. */
double binomial_most_given_none(size_t trials);

/* {count, of, value, low, high} */
json_t *binomial_to_json(size_t events, size_t trials);

/* "3 in 10,000" or "12%", for g_free. */
char *rate_text(double rate);
