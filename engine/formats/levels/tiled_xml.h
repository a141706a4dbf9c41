/* Tiled's XML maps and tilesets, turned into the shape of its JSON ones, so that one reader serves both. */
#pragma once

#include "model/bundle.h"

/* Layers and chunks also get their "line". Cells stay as text in "data", with XML tiles turned into CSV. */
json_t *tiled_xml_to_json(const bundle_file *file, GError **error);
