/* The intervals of a rate, against their definition. */
#include "check.h"

#include "base/random.h"
#include "stats/binomial.h"

enum { EXPERIMENTS = 2000, TRIALS = 1000 };

static void intervals_cover_the_true_rate(void **state)
{
    static const double RATES[] = {0.0005, 0.0031, 0.005, 0.02, 0.3, 0.999};
    rng random = {1};
    for (size_t i = 0; i < G_N_ELEMENTS(RATES); i++) {
        int covered = 0;
        for (int experiment = 0; experiment < EXPERIMENTS; experiment++) {
            size_t events = 0;
            for (int trial = 0; trial < TRIALS; trial++)
                events += rng_unit(&random) < RATES[i];
            covered += binomial_low(events, TRIALS) <= RATES[i] && RATES[i] <= binomial_high(events, TRIALS);
        }
        /* 95%, less two standard errors of the simulation. */
        assert_in_range(covered, 0.94 * EXPERIMENTS, EXPERIMENTS);
    }
}

static void bounds_are_where_the_tails_end(void **state)
{
    assert_near(pow(1 - binomial_most_given_none(10000), 10000), 0.05, 1e-9);
    assert_near(pow(1 - binomial_low(1, 50), 50), 0.975, 1e-9);
    assert_near(pow(binomial_high(49, 50), 50), 0.975, 1e-9);
    assert_near(binomial_low(0, 50), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_the_true_rate),
        cmocka_unit_test(bounds_are_where_the_tails_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
