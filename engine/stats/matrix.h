/* Small symmetric matrices, held row after row. GSL has these too, but distributions build it with fused multiply-adds
 * on ARM, so its last digits differ between processors. */
#pragma once

#include <stddef.h>

double dot_product(const double *one, const double *other, size_t count);

/* Overwrites a positive definite matrix's lower triangle with its Cholesky factor. */
void cholesky_factor(double *matrix, size_t size);

/* Overwrites `vector` with the solution of matrix × solution = vector. */
void cholesky_solve(const double *factor, size_t size, double *vector);

/* The eigenvalues of a correlation matrix, in no order, each with its unit eigenvector as a row of `vectors`. The
 * matrix is overwritten. */
void eigen_decompose(double *matrix, size_t size, double *values, double *vectors);
