/* The matrix routines against their definitions, on random correlation matrices, of which many are singular. */
#include "check.h"

#include "base/random.h"
#include "stats/matrix.h"

enum { MATRICES = 300, LARGEST = 40 };

/* The cosines between `size` random directions in `rank` dimensions. */
static void fill(double *matrix, size_t size, size_t rank, rng *random)
{
    double directions[LARGEST][LARGEST];
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < rank; j++)
            directions[i][j] = rng_normal(random);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            matrix[i * size + j] =
                dot_product(directions[i], directions[j], rank) /
                sqrt(dot_product(directions[i], directions[i], rank) * dot_product(directions[j], directions[j], rank));
}

static void eigenvectors_are_orthonormal_and_only_stretched(void **state)
{
    rng random = {1};
    for (int round = 0; round < MATRICES; round++) {
        size_t size = 1 + rng_below(&random, LARGEST);
        double matrix[LARGEST * LARGEST];
        double vectors[LARGEST * LARGEST];
        double values[LARGEST];
        fill(matrix, size, 1 + rng_below(&random, LARGEST), &random);
        g_autofree double *scratch = g_memdup2(matrix, sizeof matrix);
        eigen_decompose(scratch, size, values, vectors);
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++) {
                const double *vector = vectors + i * size;
                assert_true(fabs(dot_product(vector, vectors + j * size, size) - (i == j)) < 1e-12);
                assert_true(fabs(dot_product(matrix + j * size, vector, size) - values[i] * vector[j]) < 1e-12);
            }
    }
}

static void a_solution_gives_back_its_vector(void **state)
{
    rng random = {2};
    for (int round = 0; round < MATRICES; round++) {
        size_t size = 1 + rng_below(&random, LARGEST / 2);
        double matrix[LARGEST * LARGEST];
        double solution[LARGEST];
        fill(matrix, size, LARGEST, &random);
        g_autofree double *factor = g_memdup2(matrix, sizeof matrix);
        for (size_t i = 0; i < size; i++)
            solution[i] = (double)i + 1;
        cholesky_factor(factor, size);
        cholesky_solve(factor, size, solution);
        for (size_t i = 0; i < size; i++)
            assert_true(fabs(dot_product(matrix + i * size, solution, size) - ((double)i + 1)) < 1e-10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eigenvectors_are_orthonormal_and_only_stretched),
        cmocka_unit_test(a_solution_gives_back_its_vector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
