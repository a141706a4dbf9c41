/* Voxels as content. They have no stock metrics: a world's are those of its places. */
#include "voxel/voxels.h"
#include "content/content.h"

static json_t *draw(rf_sample *sample, const void *voxels)
{
    return voxels_to_picture(voxels);
}

static const void *copy(const void *voxels)
{
    return voxels_copy(voxels);
}

static volume to_blocks(const void *voxels, rf_sample *sample, palette *palette, int *cut)
{
    return voxels_to_volume(voxels, palette);
}

const content_kind VOXELS_CONTENT = {"voxels", .draw = draw, .copy = copy, .to_blocks = to_blocks};
