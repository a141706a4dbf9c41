/* C has no call that prints a double briefly and exactly; the C++ library has, and it is ten times printf's speed. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the end of what it wrote. It needs room for 24 characters. */
char *shortest_digits(char *start, char *end, double number);

#ifdef __cplusplus
}
#endif
