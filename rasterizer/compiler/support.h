/* Memory, lists, text and errors for the shader compiler. It is a short-lived program: memory lasts
 * until it ends, and the first error ends it. */
#ifndef GR_COMPILER_SUPPORT_H
#define GR_COMPILER_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Zeroed, and never NULL. */
void *gr_allocate(int count, size_t item_bytes) __attribute__((returns_nonnull));
void *gr_duplicate(const void *items, int count, size_t item_bytes) __attribute__((returns_nonnull));
/* Makes room for one more item in a list of `count`. */
void *gr_grow(void *items, int count, size_t item_bytes) __attribute__((returns_nonnull));
void gr_release_memory(void);

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression): arguments are types and names
#define NEW(T, count) ((T *)gr_allocate(count, sizeof(T)))
#define COPY(items, count) ((__typeof__(&*(items)))gr_duplicate(items, count, sizeof *(items)))
#define BOX(T, ...) ((T *)gr_duplicate(&(T){__VA_ARGS__}, 1, sizeof(T)))
#define LIST(T) \
    struct { \
        T *items; \
        int count; \
    }
#define PUSH(list, ...) \
    ({ \
        __typeof__(*(list).items) pushed = (__VA_ARGS__); \
        (list).items = gr_grow((list).items, (list).count, sizeof pushed); \
        (list).items[(list).count++] = pushed; \
        (void)0; \
    })
/* Loops over a list of pointers, none of them NULL. */
#define EACH(item, list) \
    for (__typeof__(**(list).items) **item##_at = (list).items, *item; \
         item##_at && item##_at < (list).items + (list).count && (item = *item##_at, true); item##_at++)
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

typedef struct text {
    char *data; /* NULL while empty */
    size_t length, capacity;
} text;

void gr_print(text *to, const char *format, ...) PRINTF_LIKE(2);
char *gr_string(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
/* `string` as a C literal. */
const char *gr_quote(const char *string);
/* Whether `word` is one of the space-separated `words`. */
bool gr_is_among(const char *word, const char *words);

static inline const char *contents(const text *of)
{
    return of->data ? of->data : "";
}

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

typedef struct source {
    const char *path;
    const char *text; /* with no BOM or carriage returns */
} source;

typedef struct location {
    const source *file;
    int line, column; /* from 1; line 0 is the file as a whole */
} location;

_Noreturn void gr_refuse(location at, const char *format, ...) PRINTF_LIKE(2);

#endif
