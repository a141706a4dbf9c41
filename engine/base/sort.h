/* The C++ library's sort is about three times as fast on doubles as GSL's heapsort, or qsort. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* None may be NaN. */
void sort_numbers(double *values, size_t count);

#ifdef __cplusplus
}
#endif
