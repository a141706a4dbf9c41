#include "stats/matrix.h"

#include "base/portable_math.h"

#include <float.h>
#include <glib.h>
#include <string.h>

double dot_product(const double *one, const double *other, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += one[i] * other[i];
    return sum;
}

static void add_multiple(double *to, const double *from, double multiple, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += multiple * from[i];
}

void cholesky_factor(double *matrix, size_t size)
{
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = matrix[i * size + j] - dot_product(matrix + i * size, matrix + j * size, j);
            matrix[i * size + j] = i == j ? sqrt(rest) : rest / matrix[j * size + j];
        }
}

void cholesky_solve(const double *factor, size_t size, double *vector)
{
    for (size_t i = 0; i < size; i++)
        vector[i] = (vector[i] - dot_product(factor + i * size, vector, i)) / factor[i * size + i];
    for (size_t i = size; i-- > 0;) {
        vector[i] /= factor[i * size + i];
        add_multiple(vector, factor + i * size, -vector[i], i);
    }
}

/* A symmetric tridiagonal matrix, and the basis in which the original matrix has that form. */
typedef struct tridiagonal {
    size_t size;
    double *diagonal, *beside, *basis;
} tridiagonal;

/* A Householder reflection, which clears the row beyond the cell beside its diagonal. Gives that cell. */
static double reflect(double *matrix, size_t size, size_t row, double *basis)
{
    size_t next = row + 1;
    size_t count = size - next;
    double *normal = matrix + row * size + next;
    double length = sqrt(dot_product(normal, normal, count));
    if (length < DBL_EPSILON)
        return 0;
    double beside = -copysign(length, normal[0]);
    normal[0] -= beside;
    double scale = 2 / dot_product(normal, normal, count);

    double *rest = normal + size;
    g_autofree double *image = g_new0(double, size);
    for (size_t i = 0; i < count; i++)
        image[i] = scale * dot_product(rest + i * size, normal, count);
    add_multiple(image, normal, -scale * dot_product(image, normal, count) / 2, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            rest[i * size + j] -= normal[i] * image[j] + image[i] * normal[j];

    memset(image, 0, size * sizeof *image);
    for (size_t i = 0; i < count; i++)
        add_multiple(image, basis + (next + i) * size, normal[i], size);
    for (size_t i = 0; i < count; i++)
        add_multiple(basis + (next + i) * size, image, -scale * normal[i], size);
    return beside;
}

static void rotate(double *one, double *other, size_t count, double cosine, double sine)
{
    for (size_t i = 0; i < count; i++) {
        double before = one[i];
        one[i] = cosine * before + sine * other[i];
        other[i] = cosine * other[i] - sine * before;
    }
}

/* One implicit QR step with Wilkinson's shift, on rows `first` to `last`. */
static void qr_step(const tridiagonal *form, size_t first, size_t last)
{
    double *diagonal = form->diagonal;
    double *beside = form->beside;
    double half = (diagonal[last - 1] - diagonal[last]) / 2;
    double corner = beside[last - 1];
    double shift = diagonal[last] - corner * corner / (half + copysign(hypotenuse(half, corner), half));
    double kept = diagonal[first] - shift;
    double bulge = beside[first];
    for (size_t i = first; i < last; i++) {
        double length = hypotenuse(kept, bulge);
        double cosine = length > 0 ? kept / length : 1;
        double sine = length > 0 ? bulge / length : 0;
        if (i > first)
            beside[i - 1] = length;
        double turned = sine * (diagonal[i + 1] - diagonal[i]) + 2 * cosine * beside[i];
        diagonal[i] += sine * turned;
        diagonal[i + 1] -= sine * turned;
        kept = beside[i] = cosine * turned - beside[i];
        if (i + 1 < last) {
            bulge = sine * beside[i + 1];
            beside[i + 1] *= cosine;
        }
        rotate(form->basis + i * form->size, form->basis + (i + 1) * form->size, form->size, cosine, sine);
    }
}

void eigen_decompose(double *matrix, size_t size, double *values, double *vectors)
{
    g_autofree double *beside = g_new0(double, size);
    for (size_t i = 0; i < size * size; i++)
        vectors[i] = i % (size + 1) == 0;
    for (size_t row = 0; row < size; row++) {
        values[row] = matrix[row * size + row];
        beside[row] = reflect(matrix, size, row, vectors);
    }
    /* No eigenvalue of a correlation matrix is above its size. */
    double negligible = DBL_EPSILON * (double)size;
    for (size_t end = size; end > 1;) {
        size_t first = end - 1;
        while (first > 0 && fabs(beside[first - 1]) > negligible)
            first--;
        if (first == end - 1)
            end--;
        else
            qr_step(&(tridiagonal){size, values, beside, vectors}, first, end - 1);
    }
}
