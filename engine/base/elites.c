#include "base/elites.h"

#include <math.h>
#include <string.h>

elites *elites_new(int side, const double low[2], const double high[2], size_t item_size)
{
    size_t cells = (size_t)side * (size_t)side;
    elites *archive = g_new(elites, 1);
    *archive = (elites){
        side, 0, {low[0], low[1]}, {high[0], high[1]}, item_size, g_malloc_n(cells, item_size), g_new(double, cells)};
    for (size_t cell = 0; cell < cells; cell++)
        archive->fitness[cell] = NAN;
    return archive;
}

double elites_along(const elites *archive, int axis, double value)
{
    double span = archive->high[axis] - archive->low[axis];
    return span > 0 ? (value - archive->low[axis]) / span : 0;
}

int elites_cell(const elites *archive, const double values[2])
{
    int cell = 0;
    for (int axis = 1; axis >= 0; axis--) {
        double along = elites_along(archive, axis, values[axis]);
        if (isnan(along) || along < 0 || along > 1)
            return -1;
        cell = cell * archive->side + MIN((int)(along * archive->side), archive->side - 1);
    }
    return cell;
}

void elites_offer(elites *archive, const double values[2], double fitness, const void *item)
{
    int cell = elites_cell(archive, values);
    if (cell < 0 || archive->fitness[cell] >= fitness)
        return;
    archive->filled += isnan(archive->fitness[cell]) != 0;
    archive->fitness[cell] = fitness;
    memcpy(archive->items + (size_t)cell * archive->item_size, item, archive->item_size);
}

const void *elites_at(const elites *archive, int cell)
{
    return isnan(archive->fitness[cell]) ? NULL : archive->items + (size_t)cell * archive->item_size;
}

const void *elites_pick(const elites *archive, rng *random)
{
    const void *item = NULL;
    while (!item)
        item = elites_at(archive, (int)rng_below(random, (size_t)archive->side * (size_t)archive->side));
    return item;
}

void elites_free(elites *archive)
{
    g_free(archive->items);
    g_free(archive->fitness);
    g_free(archive);
}
