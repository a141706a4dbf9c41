#include "analyses/checking/proposals.h"

enum { DIGITS = 5 };

double setting_nearest(const parameter *parameter, double value)
{
    double range = parameter->max - parameter->min;
    double scale =
        parameter->type == PARAMETER_REAL && range > 0 ? pow(10, CLAMP(DIGITS - ceil(log10(range)), 0, 300)) : 1;
    bool is_end = value <= parameter->min || value >= parameter->max;
    return fmin(fmax(is_end ? value : rint(value * scale) / scale + 0.0, parameter->min), parameter->max);
}

static double at_random(const parameter *parameter, rng *random)
{
    return setting_nearest(parameter, setting_at_share(parameter, rng_unit(random)));
}

static double at_an_end(const parameter *parameter, rng *random)
{
    return rng_below(random, 2) ? parameter->min : parameter->max;
}

void propose_random(const space *space, rng *random, double *values)
{
    for (size_t i = 0; i < space->count; i++)
        values[space->moved[i]] = at_random(space_parameter(space, i), random);
}

static double round_number(const parameter *parameter, rng *random)
{
    double value = at_random(parameter, random);
    if (parameter->type == PARAMETER_INT && value != 0 && rng_below(random, 3))
        return copysign(ldexp(1, (int)rint(log2(fabs(value)))), value) +
               (rng_below(random, 2) ? 0 : (double)rng_below(random, 3) - 1);
    double unit =
        pow(10, ceil(log10(parameter->max - parameter->min))) / (double[]){2, 4, 10, 20}[rng_below(random, 4)];
    return rint(value / unit) * unit;
}

/* NaN if that kind of value is not within its range. */
static double special_value(const space *space, size_t index, rng *random, const double *values)
{
    const parameter *own = space_parameter(space, index);
    size_t other = rng_below(random, space->count);
    double inward = own->type == PARAMETER_INT ? 1 : (own->max - own->min) * 0.02 * rng_unit(random);
    double value;
    switch (rng_below(random, 8)) {
    case 0:
        value = rng_below(random, 2) ? own->min + inward : own->max - inward;
        break;
    case 1:
        value = rng_below(random, 2) ? 0 : own->initial;
        break;
    case 2:
    case 3:
    case 4:
        value = other != index && space_parameter(space, other)->type == own->type ? values[space->moved[other]] : NAN;
        value += own->type == PARAMETER_INT && rng_below(random, 4) == 0 ? 2 * (double)rng_below(random, 2) - 1 : 0;
        break;
    default:
        value = round_number(own, random);
    }
    return value >= own->min && value <= own->max ? setting_nearest(own, value) : NAN;
}

/* Each point has its own mix, as in swarm testing, so that some are corners and some have just one or two odd values.
 */
void propose_edges(const space *space, rng *random, double *values)
{
    static const struct {
        double ends, special;
    } MIXES[] = {{1, 0}, {1, 0}, {0.7, 0.15}, {0.4, 0.5}, {0.15, 0.85}};
    size_t mix = rng_below(random, G_N_ELEMENTS(MIXES));
    propose_random(space, random, values);
    size_t start = rng_below(random, space->count);
    for (size_t step = 0; step < space->count; step++) {
        size_t i = (start + step) % space->count;
        const parameter *own = space_parameter(space, i);
        double draw = rng_unit(random) - MIXES[mix].ends;
        if (!is_number(own) || own->max == own->min || draw >= MIXES[mix].special)
            continue;
        double value = draw < 0 ? at_an_end(own, random) : special_value(space, i, random, values);
        values[space->moved[i]] = isnan(value) ? values[space->moved[i]] : value;
    }
}

static double step_from(const parameter *own, double value, double size, rng *random)
{
    if (!is_number(own))
        return own->max > 0 ? fmod(value + 1 + (double)rng_below(random, (size_t)own->max), own->max + 1) : value;
    double step = size * (own->max - own->min) * rng_normal(random);
    return setting_nearest(own, value + (own->type == PARAMETER_INT && fabs(step) < 1 ? copysign(1, step) : step));
}

void propose_nearby(const space *space, rng *random, const double *other, double *values)
{
    double size = 0.5 * pow(0.005, rng_unit(random));
    size_t kind = rng_below(random, 4);
    size_t surely = rng_below(random, space->count);
    double stretch = 2 * rng_unit(random) - 0.5;
    for (size_t i = 0; i < space->count; i++) {
        const parameter *own = space_parameter(space, i);
        double *value = &values[space->moved[i]];
        bool is_picked = i == surely || rng_below(random, 2 * space->count) == 0;
        if (kind == 0 && is_number(own))
            *value = setting_nearest(own, *value + stretch * (*value - other[space->moved[i]]));
        else if (kind == 0 && rng_below(random, 2))
            *value = other[space->moved[i]];
        else if (kind == 1 && is_number(own))
            *value = setting_nearest(own, *value + size * (own->max - own->min) * rng_normal(random));
        else if (kind > 1 && is_picked)
            *value = is_number(own) && rng_below(random, 4) == 0
                         ? at_an_end(own, random)
                         : step_from(own, *value, kind == 2 ? size : 0.3, random);
    }
}

void propose_on_line(const space *space, const double *other, double share, double *values)
{
    for (size_t i = 0; i < space->count; i++) {
        double *value = &values[space->moved[i]];
        if (is_number(space_parameter(space, i)))
            *value = setting_nearest(space_parameter(space, i), *value + share * (other[space->moved[i]] - *value));
    }
}
