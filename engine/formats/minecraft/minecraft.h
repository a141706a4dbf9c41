/* Finding the Minecraft worlds among a bundle's files. Each folder of region files is one, and so is each schematic. */
#pragma once

#include "model/bundle.h"
#include "voxel/chunk.h"

typedef struct saved_world {
    char *name;
    GPtrArray *files; /* of bundle_file, borrowed */
    bool is_schematic;
} saved_world;

/* It is true of Bedrock's files too, so that they can be refused by name. */
bool minecraft_claims(const bundle *files);

/* A list of saved_world, with the overworld first. It is an error if there are none. */
GPtrArray *minecraft_list(const bundle *files, GError **error);

/* An error reads as the end of a sentence, unless it is the sink's own. */
bool minecraft_read(const saved_world *world, const bundle *files, const chunk_sink *sink, GError **error);
