/* A call that can fail returns false or NULL and fills a gr_error, which may be NULL. */
#ifndef GR_API_ERROR_H
#define GR_API_ERROR_H

#include <stdbool.h>

typedef enum gr_error_code {
    GR_OK,
    GR_ERROR_MEMORY,      /* an allocation or a thread failed */
    GR_ERROR_LIMIT,       /* past a limit in limits.h */
    GR_ERROR_ARGUMENT,    /* a bad value passed to a call, option or parameter */
    GR_ERROR_NAME,        /* nothing has that name, or two things do */
    GR_ERROR_TEXTURE,     /* a bad texture description */
    GR_ERROR_BUFFER,      /* a bad buffer, or one that lacks an attribute */
    GR_ERROR_TARGET,      /* attachments that cannot be drawn to together */
    GR_ERROR_STATE,       /* bad pipeline or sampler state */
    GR_ERROR_BINDING,     /* a uniform or texture that is unset or does not fit the shader */
    GR_ERROR_INDEX,       /* a vertex, index or instance out of range */
    GR_ERROR_FEEDBACK,    /* a target is read while it is written */
    GR_ERROR_SHADER,      /* a shader does not compile */
    GR_ERROR_IO,          /* a file cannot be opened, read or written */
    GR_ERROR_CORRUPT,     /* a file breaks the rules of its format */
    GR_ERROR_UNSUPPORTED, /* valid, but a kind of file, machine or driver that we do not handle */
    GR_ERROR_SCENE,       /* a mesh or scene that cannot serve a technique */
} gr_error_code;

typedef struct gr_error {
    gr_error_code code;
    char message[2048]; /* names the object, the value and the remedy */
} gr_error;

/* Fills err and returns false, so that a caller can `return gr_fail(...)`. */
bool gr_fail(gr_error *err, gr_error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the message that err holds, and returns false. */
bool gr_fail_within(gr_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
