/* The machinery behind rangefinder.h: what the annotations expand to, and the calls that are made for every cell and
 * so must be inlined. Nothing here is for authors, and any of it may change. */
#pragma once

#ifdef __cplusplus
#include <initializer_list>
#include <type_traits>
extern "C" {
#endif

/* ---- Annotations become constructors, which report to the host as it loads the generator. ---- */

typedef enum rf_variable_type { RF_INT, RF_BOOL, RF_FLOAT, RF_DOUBLE } rf_variable_type;

typedef struct rf_parameter_annotation {
    const char *name;
    void *address;
    rf_variable_type type;
    double min, max;
    bool held;
    const char *const *choices;
} rf_parameter_annotation;

typedef void *rf_generator_function(rf_sample *sample);
typedef double rf_metric_function(const void *content);
typedef void rf_metrics_function(const void *content, rf_record *values);
typedef rf_picture *rf_visualiser_function(rf_sample *sample, const void *content);

void rf_declare_generator(const char *name, rf_generator_function *function, const char *content);
void rf_declare_parameter(const rf_parameter_annotation *parameter);
void rf_declare_metric(const char *name, rf_metric_function *function, double min, double max, const char *help);
void rf_declare_fields(rf_metrics_function *function, const char *const *fields);
void rf_declare_visualiser(rf_visualiser_function *function);
void rf_declare_stages(const char *const *names);
void rf_declare_requirement(const char *condition);
void rf_declare_tile(int tile, const char *name, uint32_t glyph, bool solid, uint32_t colour);

#define RF_JOIN(prefix, number) prefix##number
#define RF_UNIQUE(prefix, number) RF_JOIN(prefix, number)

/* The assertion is there to take the author's semicolon. */
#define RF_ON_LOAD(call)                                                            \
    __attribute__((constructor)) static void RF_UNIQUE(rf_load_, __COUNTER__)(void) \
    {                                                                               \
        call;                                                                       \
    }                                                                               \
    RF_ASSERT(true, "")

#ifdef __cplusplus
extern "C++" {
template <typename Type> constexpr rf_variable_type rf_type_of(Type *)
{
    constexpr bool is_int = (std::is_integral_v<Type> || std::is_enum_v<Type>)&&sizeof(Type) == sizeof(int);
    constexpr bool is_bool = std::is_same_v<Type, bool>;
    constexpr bool is_float = std::is_same_v<Type, float>;
    static_assert(!std::is_const_v<Type> && (is_int || is_bool || is_float || std::is_same_v<Type, double>),
                  "a parameter is an int, bool, float or double variable, and is not const");
    return is_int ? RF_INT : is_bool ? RF_BOOL : is_float ? RF_FLOAT : RF_DOUBLE;
}

template <typename Type> inline constexpr const char *rf_content_name = "other";
template <> inline constexpr const char *rf_content_name<const rf_grid> = "grid";
template <> inline constexpr const char *rf_content_name<const rf_voxels> = "voxels";
template <> inline constexpr const char *rf_content_name<const rf_heights> = "heights";
template <> inline constexpr const char *rf_content_name<const rf_graph> = "graph";
template <> inline constexpr const char *rf_content_name<const rf_record> = "record";
template <> inline constexpr const char *rf_content_name<const rf_text> = "text";

/* Becomes whatever pointer the author's function takes, as a void pointer does in C. */
struct rf_any_content {
    const void *content;
    template <typename Type> operator const Type *() const
    {
        return static_cast<const Type *>(content);
    }
};

inline const rf_parameter_annotation *rf_address_of(const rf_parameter_annotation &annotation)
{
    return &annotation;
}
}

#define RF_ASSERT static_assert
#define RF_NAMES(...) std::initializer_list<const char *>{__VA_ARGS__, nullptr}.begin()
#define RF_ANNOTATION(...) rf_address_of({__VA_ARGS__})
#define RF_CONTENT(content) (rf_any_content{content})
#define RF_TYPE_OF(variable) rf_type_of(&(variable))
#define RF_CONTENT_OF(function) rf_content_name<const std::remove_pointer_t<decltype((function)(nullptr))>>
#else
#define RF_ASSERT _Static_assert
#define RF_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RF_ANNOTATION(...) (&(rf_parameter_annotation){__VA_ARGS__})
#define RF_CONTENT(content) (content)
/* clang-format off */
#define RF_TYPE_OF(variable) _Generic(&(variable), \
    int *: RF_INT, unsigned *: RF_INT, bool *: RF_BOOL, float *: RF_FLOAT, double *: RF_DOUBLE)
#define RF_CONTENT_OF(function) _Generic((function)((rf_sample *)NULL), \
    rf_grid *: "grid", const rf_grid *: "grid", rf_voxels *: "voxels", const rf_voxels *: "voxels", \
    rf_heights *: "heights", const rf_heights *: "heights", rf_graph *: "graph", const rf_graph *: "graph", \
    rf_record *: "record", const rf_record *: "record", rf_text *: "text", const rf_text *: "text", default: "other")
/* clang-format on */
#endif

#define RF_DECLARE_PARAMETER(variable, ...) \
    RF_ON_LOAD(rf_declare_parameter(        \
        RF_ANNOTATION(.name = #variable, .address = &(variable), .type = RF_TYPE_OF(variable), __VA_ARGS__)))

/* The wrappers let the compiler check the author's types, and let a metric return any kind of number. */
#define RF_DECLARE_GENERATOR(function)                     \
    static void *rf_generate_##function(rf_sample *sample) \
    {                                                      \
        return (void *)(function)(sample);                 \
    }                                                      \
    RF_ON_LOAD(rf_declare_generator(#function, rf_generate_##function, RF_CONTENT_OF(function)))

#define RF_DECLARE_METRIC(function, low, high, help)         \
    static double rf_measure_##function(const void *content) \
    {                                                        \
        return (function)(RF_CONTENT(content));              \
    }                                                        \
    RF_ON_LOAD(rf_declare_metric(#function, rf_measure_##function, low, high, help))

#define RF_DECLARE_METRICS(function, ...)                                     \
    static void rf_measure_##function(const void *content, rf_record *values) \
    {                                                                         \
        (function)(RF_CONTENT(content), values);                              \
    }                                                                         \
    RF_ON_LOAD(rf_declare_fields(rf_measure_##function, RF_NAMES(__VA_ARGS__)))

#define RF_DECLARE_VISUALISER(function)                                                \
    static rf_picture *rf_visualise_##function(rf_sample *sample, const void *content) \
    {                                                                                  \
        return (function)(sample, RF_CONTENT(content));                                \
    }                                                                                  \
    RF_ON_LOAD(rf_declare_visualiser(rf_visualise_##function))

#define RF_DECLARE_TILE(...) RF_ON_LOAD(rf_declare_tile(__VA_ARGS__))

/* ---- Random numbers: SplitMix64. A sample begins with its state. ---- */

static inline uint64_t rf_mix_bits(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static inline uint64_t rf_next_bits(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15;
    return rf_mix_bits(*state);
}

static inline double rf_bits_to_unit(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

static inline double rf_random(rf_sample *sample)
{
    return rf_bits_to_unit(rf_next_bits((uint64_t *)sample));
}

static inline int rf_random_int(rf_sample *sample, int low, int high)
{
    if (high < low)
        rf_fail(sample, "rf_random_int was asked for a number from %d to %d, and there is none", low, high);
    return (int)(low + (int64_t)(rf_random(sample) * ((double)high - low + 1)));
}

/* ---- Grids: engine/grid/grid.h explains the layout. ---- */

struct rf_grid {
    int width, height;
    int band_height, word_columns;
    uint32_t band_reciprocal;
    uint64_t *open;
    uint64_t *inside;
    uint8_t *tiles;
    const struct legend *legend;
    struct arena *arena;
};

void rf_grid_set_any_tile(rf_grid *grid, int x, int y, int tile);

static inline int rf_grid_width(const rf_grid *grid)
{
    return grid->width;
}

static inline int rf_grid_height(const rf_grid *grid)
{
    return grid->height;
}

static inline bool rf_grid_contains(const rf_grid *grid, int x, int y)
{
    return (unsigned)x < (unsigned)grid->width && (unsigned)y < (unsigned)grid->height;
}

static inline uint64_t *rf_grid_word(const rf_grid *grid, int x, int y)
{
    int band = (int)((uint64_t)y * grid->band_reciprocal >> 28);
    return &grid->open[(((x >> 6) - band) * grid->band_height + y) * 4 + band];
}

static inline bool rf_grid_is_solid(const rf_grid *grid, int x, int y)
{
    return !rf_grid_contains(grid, x, y) || !(*rf_grid_word(grid, x, y) >> (x & 63) & 1);
}

static inline int rf_grid_get(const rf_grid *grid, int x, int y)
{
    if (grid->tiles && rf_grid_contains(grid, x, y))
        return grid->tiles[y * grid->width + x];
    return rf_grid_is_solid(grid, x, y);
}

static inline void rf_grid_set_solid_bit(rf_grid *grid, int x, int y, bool solid)
{
    uint64_t *word = rf_grid_word(grid, x, y);
    *word = (*word & ~((uint64_t)1 << (x & 63))) | (uint64_t)!solid << (x & 63);
}

static inline void rf_grid_set(rf_grid *grid, int x, int y, int tile)
{
    if (!rf_grid_contains(grid, x, y))
        return;
    if (grid->tiles || (unsigned)tile > RF_WALL)
        rf_grid_set_any_tile(grid, x, y, tile);
    else
        rf_grid_set_solid_bit(grid, x, y, tile);
}

#ifdef __cplusplus
}
#endif
