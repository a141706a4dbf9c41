/* The C library's hypot rounds differently on x86-64 and on ARM, as do exp2, cbrt and lgamma. */
#pragma once

#include <math.h>

static inline double hypotenuse(double x, double y)
{
    return sqrt(x * x + y * y);
}
