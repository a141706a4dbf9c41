#include "grid/kernels/lanes.h"

const grid_kernels KERNEL(kernels) = {
    .name = G_STRINGIFY(KERNEL_SET),
    .open_all = KERNEL(open_all),
    .scatter = KERNEL(scatter),
    .step = KERNEL(step),
    .count_open = KERNEL(count_open),
    .count_clear = KERNEL(count_clear),
    .count_dead_ends = KERNEL(count_dead_ends),
    .largest_region = KERNEL(largest_region),
    .regions = KERNEL(regions),
};
