#include "stats/binomial.h"

#include "base/text.h"

#include <math.h>

enum { HALVINGS = 60 };
static const double TAIL = 0.025;

/* The chance of at most so many events, for a rate that makes more of them likelier, so that the terms only shrink. */
static double lower_tail(double events, double trials, double rate)
{
    int sign;
    double term = exp(lgamma_r(trials + 1, &sign) - lgamma_r(events + 1, &sign) - lgamma_r(trials - events + 1, &sign) +
                      events * log(rate) + (trials - events) * log1p(-rate));
    double sum = term;
    for (size_t count = (size_t)events; count > 0 && term > sum * 1e-12; count--) {
        term *= (double)count / (trials - (double)count + 1) * (1 - rate) / rate;
        sum += term;
    }
    return sum;
}

static double upper_bound(size_t events, size_t trials, double tail)
{
    double low = (double)events / (double)trials;
    double high = 1;
    for (int i = 0; i < HALVINGS && events < trials; i++) {
        double middle = (low + high) / 2;
        *(lower_tail((double)events, (double)trials, middle) > tail ? &low : &high) = middle;
    }
    return high;
}

double binomial_low(size_t events, size_t trials)
{
    return events == 0 ? 0 : 1 - upper_bound(trials - events, trials, TAIL);
}

double binomial_most_given_none(size_t trials)
{
    return upper_bound(0, trials, 2 * TAIL);
}

double binomial_high(size_t events, size_t trials)
{
    return upper_bound(events, trials, TAIL);
}

static double rounded(double value, int digits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(text, sizeof text, "%.*g", digits, value);
    return g_ascii_strtod(text, NULL);
}

json_t *binomial_to_json(size_t events, size_t trials)
{
    return json_pack("{s:I, s:I, s:o, s:o, s:o}", "count", (json_int_t)events, "of", (json_int_t)trials, "value",
                     json_measure((double)events / (double)trials), "low",
                     json_measure(rounded(binomial_low(events, trials), 6)), "high",
                     json_measure(rounded(binomial_high(events, trials), 6)));
}

char *rate_text(double rate)
{
    double shown = rounded(rate, rate > 0.99 ? 4 : 2);
    if (shown >= 0.01 || shown == 0)
        return g_strdup_printf("%g%%", 100 * shown);
    double among = pow(10, ceil(-log10(shown) - 1e-9));
    return g_strdup_printf("%g in %s", shown * among, count_text((guint64)among).text);
}
