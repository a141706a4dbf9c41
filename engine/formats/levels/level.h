/* What every reader of level files produces: levels that share one legend. */
#pragma once

#include "grid/grid.h"
#include "model/bundle.h"

/* What a file says of a cell besides its tile. The map editor heeds it. */
typedef enum level_marks {
    MARK_LOCKED = 1, /* something depends on the cell staying as it is */
    MARK_START = 2,
    MARK_WAY_IN = 4,   /* stairs up, or the like */
    MARK_WAY_ON = 8,   /* stairs down */
    MARK_UNUSUAL = 16, /* its tile is never put on other cells */
    MARK_VOID = 32,    /* solid, but it shows no wall to a floor beside it */
} level_marks;

typedef struct level {
    char *name;
    int width, height;
    uint8_t *tiles; /* in reading order; positions in the set's legend */
    uint8_t *marks; /* level_marks for each cell, or NULL if the format has none */
    const bundle_file *file;
    int number;      /* within the file, from 1 */
    json_t *numbers; /* {name: number} that the file gives beside the level, or NULL */
} level;

typedef struct level_set {
    GPtrArray *levels;
    legend legend; /* the files' own tiles start at LEGEND_FIRST_OWN_TILE, under the files' own names */
    int tile_count;
    GHashTable *tiles_by_name;
    json_t *notes, *layers;   /* each holds its sentences or names as keys, once */
    json_t *defined_tiles;    /* what the files beside the levels say of tiles, once a reader has looked */
    GHashTable *images;       /* tilesets' images, once they are decoded; by their files */
    GStringChunk *pictures;   /* holds the tiles' pictures */
    bool has_named_tiles;     /* as against characters */
    const char *solid_reason; /* why readers marked some tiles in the legend as solid, if they did */
    bool lacks_solidity;      /* some file gave them no ground to */
    bool is_side_on;          /* they are known to be a platformer's */
} level_set;

void level_set_init(level_set *set);
void level_set_clear(level_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(level_set, level_set_clear)

/* Says what a reader assumed. However many files say the same, it is shown once. */
void level_set_note(level_set *set, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The tile of this name, which is added if it is new. Gives -1 if the legend is full. A name of one character is also
 * the tile's glyph. */
int level_set_tile(level_set *set, const char *name, GError **error);

/* The same for a tile that a file gives as a whole number. */
int level_set_numbered_tile(level_set *set, double number, GError **error);

/* Adds a level, with its tiles left for the caller to fill. */
level *level_set_add(level_set *set, const char *name, gint64 width, gint64 height, GError **error);

/* For taking back what was added before an error. */
typedef struct level_set_state {
    guint levels;
    int tiles;
    bool has_named_tiles;
} level_set_state;

level_set_state level_set_save(const level_set *set);
void level_set_restore(level_set *set, level_set_state state);

/* How surely a file is a level, the surest first: a folder of levels also holds images and data. */
typedef enum level_rank {
    RANK_MAP,
    RANK_ARRAY,
    RANK_CSV, /* it could be a table with no header */
    RANK_IMAGE,
} level_rank;

typedef struct level_format {
    bool (*claims)(const bundle_file *file);
    /* `files` has the options, and the other files that this one may refer to. An error need not name the file. */
    bool (*read)(const bundle *files, const bundle_file *file, level_set *set, GError **error);
    level_rank rank;
    /* Optional: the level's file, with these tiles in place of the level's own and all else as it was. */
    GBytes *(*rewrite)(const bundle *files, level_set *set, const level *level, const uint8_t *tiles, GError **error);
    const char *plain_tiles[2]; /* a floor and a wall for a level that has none; without names, RF_FLOOR and RF_WALL */
} level_format;

const level_format *level_format_of(const bundle_file *file);

/* Reads a file in whichever format claims it. On an error, the set is left as it was. */
bool level_set_read(level_set *set, const bundle *files, const bundle_file *file, GError **error);
bool level_format_exists_for(const bundle_file *file);
