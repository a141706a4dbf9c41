/* Seeds as users give them: any 64-bit integer, signed or not, or a short text. */
#pragma once

#include "base/json.h"

enum { LONGEST_SEED = 64, MOST_LISTED_SEEDS = 100000 };

typedef struct typed_seed {
    gint64 number;                   /* of text: its CRC-32. An unsigned number keeps its bits */
    char spelling[LONGEST_SEED + 1]; /* empty if a double holds the number, and it was typed as it prints */
} typed_seed;

static inline typed_seed seed_of_number(gint64 number)
{
    return (typed_seed){number};
}

bool seed_parse(const char *text, typed_seed *seed, GError **error);

/* JSON has a seed as a number or, if it has a spelling, as a string. */
bool seed_from_json(const json_t *json, typed_seed *seed, GError **error);
json_t *seed_to_json(const typed_seed *seed);

/* An object's member, which has been checked already. Without one, it is seed 1. */
typed_seed seed_get(const json_t *object, const char *key);

/* The seed as it was typed, in a value that can be passed straight to printf: `seed_text(seed).spelling`. */
typed_seed seed_text(typed_seed seed);

bool seed_is_text(const typed_seed *seed);

/* The seed that is so much larger. Text gets the count added to its end. */
typed_seed seed_after(const typed_seed *seed, guint count);

/* 32 bits for starting an analysis's own random choices. A small seed is itself. */
guint32 seed_fold(typed_seed seed);

/* A zeroed list is empty. */
typedef struct seed_list {
    GArray *numbers;      /* of double */
    GPtrArray *spellings; /* NULL until a seed has one; it may be shorter than `numbers` */
    size_t count;         /* any beyond `numbers` count up from the last of them */
} seed_list;

void seed_list_add(seed_list *list, const typed_seed *seed);
typed_seed seed_list_at(const seed_list *list, size_t index);

static inline double seed_list_number(const seed_list *list, size_t index)
{
    size_t listed = MIN(index, list->numbers->len - 1);
    return g_array_index(list->numbers, double, listed) + (double)(index - listed);
}

/* As JSON it is an array of seeds, and of ranges such as "0..9999". */
bool seed_list_from_json(seed_list *list, const json_t *json, GError **error);
json_t *seed_list_to_json(const seed_list *list);

void seed_list_clear(seed_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(seed_list, seed_list_clear)
