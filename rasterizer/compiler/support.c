#include "rasterizer/compiler/support.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef union allocation {
    union allocation *previous;
    max_align_t alignment;
} allocation;

static allocation *latest;

void *gr_allocate(int count, size_t item_bytes)
{
    allocation *fresh = calloc(1, sizeof *fresh + (size_t)count * item_bytes);
    if (!fresh)
        gr_refuse((location){0}, "out of memory");
    fresh->previous = latest;
    latest = fresh;
    return fresh + 1;
}

void gr_release_memory(void)
{
    while (latest) {
        allocation *previous = latest->previous;
        free(latest);
        latest = previous;
    }
}

void *gr_duplicate(const void *items, int count, size_t item_bytes)
{
    void *copy = gr_allocate(count, item_bytes);
    return count ? memcpy(copy, items, (size_t)count * item_bytes) : copy;
}

void *gr_grow(void *items, int count, size_t item_bytes)
{
    /* The capacity is the next power of two. */
    if (count & (count - 1))
        return items;
    void *larger = gr_allocate(count ? 2 * count : 1, item_bytes);
    return count ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}

__attribute__((format(printf, 2, 0))) static void append(text *to, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t needed = to->length + (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    if (needed > to->capacity) {
        to->capacity = needed + to->length;
        to->data = memcpy(gr_allocate(1, to->capacity), contents(to), to->length);
    }
    to->length += (size_t)vsnprintf(to->data + to->length, needed - to->length, format, arguments);
}

void gr_print(text *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(to, format, arguments);
    va_end(arguments);
}

char *gr_string(const char *format, ...)
{
    text result = {0};
    va_list arguments;
    va_start(arguments, format);
    append(&result, format, arguments);
    va_end(arguments);
    return result.data;
}

const char *gr_quote(const char *string)
{
    text quoted = {0};
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c == '\n')
            gr_print(&quoted, c[1] ? "\\n\"\n\"" : "\\n");
        else if (*c == '"' || *c == '\\' || (*c == '?' && c[1] != ' '))
            gr_print(&quoted, "\\%c", *c);
        else
            gr_print(&quoted, *c < ' ' || *c > '~' ? "\\%03o" : "%c", *c);
    }
    return gr_string("\"%s\"", contents(&quoted));
}

bool gr_is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

void gr_refuse(location at, const char *format, ...)
{
    fputs(at.file ? at.file->path : "goldrast-shaderc", stderr);
    if (at.line)
        fprintf(stderr, ":%d:%d", at.line, at.column);
    fputs(": error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}
