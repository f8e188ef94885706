#include "tests/bench/peer/tune.h"
#include "rasterizer/files/file.h"
#include <stdlib.h>
#include <string.h>

#define FETCH "texelFetch"

/* The first form takes a size that is known; the others serve samplers that are function parameters. */
static const char replacements[] =
    "\nvec4 sample_texel(vec2 scale, sampler2D t, ivec2 p, int l)"
    " { return textureLod(t, (vec2(p) + 0.5) * scale, 0.0); }"
    "\nvec4 sample_texel(sampler2D t, ivec2 p, int l)"
    " { return textureLod(t, (vec2(p) + 0.5) / vec2(textureSize(t, l)), float(l)); }"
    "\nvec4 sample_texel(sampler3D t, ivec3 p, int l) { return texelFetch(t, p, l); }"
    "\n#define sample_texelOffset texelFetchOffset"
    "\n#define sample_sized(scale, t, p, l) sample_texel(scale, t, p, l)"
    "\n#define sample_sizedOffset(scale, t, p, l, o) sample_texel(scale, t, (p) + (o), l)";

/* The one-level 2D texture that a call's first argument names, if any. */
static const gr_texture *named_texture(const gr_draw *draw, const char *arguments)
{
    const gr_shader *shader = draw->desc.shader;
    size_t length = strcspn(arguments, ", ");
    for (int i = 0; i < shader->texture_count; i++) {
        const char *name = shader->textures[i].name;
        const gr_texture *texture = draw->bindings[i].texture;
        if (strlen(name) == length && strncmp(name, arguments, length) == 0)
            return texture->kind == GR_TEXTURE_2D && texture->levels == 1 ? texture : NULL;
    }
    return NULL;
}

static void print_rewritten(FILE *out, const gr_draw *draw, const char *source)
{
    const char *rest = source + strcspn(source, "\n");
    fprintf(out, "%.*s%s", (int)(rest - source), source, replacements);
    for (const char *call; (call = strstr(rest, FETCH)) != NULL;) {
        const char *suffix = call + strlen(FETCH), *arguments = suffix + strcspn(suffix, "(");
        arguments += *arguments == '(';
        const gr_texture *texture = named_texture(draw, arguments);
        fprintf(out, "%.*s%s%.*s", (int)(call - rest), rest, texture ? "sample_sized" : "sample_texel",
                (int)(arguments - suffix), suffix);
        if (texture)
            fprintf(out, "1.0 / vec2(%d, %d), ", texture->width, texture->height);
        rest = arguments;
    }
    fputs(rest, out);
}

static bool rewrite(gr_frame *frame, gr_draw *draw)
{
    const gr_shader *shader = draw->desc.shader;
    const char *source = shader->glsl[GR_MATH_NATIVE][GR_STAGE_FRAGMENT];
    gr_document document;
    if (!strstr(source, FETCH) || !gr_document_open(&document, NULL))
        return false;
    print_rewritten(document.out, draw, source);
    gr_shader *copy = gr_document_close(&document, NULL) ? gr_frame_alloc(frame, 1, sizeof *copy) : NULL;
    if (copy) {
        *copy = *shader;
        copy->glsl[GR_MATH_NATIVE][GR_STAGE_FRAGMENT] = gr_label(frame, "%s", document.text);
        draw->desc.shader = copy;
    }
    free(document.text);
    return copy != NULL;
}

bool bench_sample_instead_of_fetching(gr_frame *frame)
{
    bool changed = false;
    for (int p = 0; p < frame->pass_count; p++)
        for (int d = 0; d < frame->passes[p]->draw_count; d++)
            changed |= rewrite(frame, frame->passes[p]->draws[d]);
    return changed;
}
