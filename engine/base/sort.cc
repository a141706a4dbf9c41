#include "base/sort.h"

#include <algorithm>

void sort_numbers(double *values, size_t count)
{
    std::sort(values, values + count);
}
