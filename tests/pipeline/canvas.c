#include "tests/pipeline/canvas.h"

gr_canvas gr_canvas_create(int width, int height, int samples, gr_format color, gr_format depth)
{
    gr_canvas c = {width, height, gr_frame_create(NULL)};
    c.color = gr_add_texture(c.frame,
                             &(gr_texture){"color", GR_TEXTURE_2D, color, width, height, .samples = samples});
    if (depth)
        c.depth = gr_add_texture(
            c.frame, &(gr_texture){"depth", GR_TEXTURE_2D, depth, width, height, .samples = samples});
    c.pass = gr_add_pass(c.frame, &(gr_pass_desc){.color = {{{c.color}, .clear = true}},
                                                  .depth = {{c.depth}, c.depth != NULL, .depth = 1}});
    CHECK(c.color && c.pass);
    return c;
}

void gr_canvas_destroy(gr_canvas *canvas)
{
    gr_run_destroy(canvas->run);
    gr_frame_destroy(canvas->frame);
}

canvas_vertex gr_canvas_vertex(const gr_canvas *canvas, double x, double y, float z, float value)
{
    return (canvas_vertex){{(float)(2 * x / canvas->width - 1), (float)(1 - 2 * y / canvas->height), z, 1},
                           {value, value, value, value}};
}

gr_buffer *gr_canvas_buffer(gr_canvas *canvas, const canvas_vertex *vertices, size_t count)
{
    return gr_add_buffer(
        canvas->frame,
        &(gr_buffer){NULL, vertices, count, sizeof *vertices, {{"position", 4, 0}, {"value", 4, 16}}});
}

gr_draw *gr_canvas_draw(gr_canvas *canvas, const gr_shader *shader, gr_state state,
                        const canvas_vertex *vertices, size_t count)
{
    gr_buffer *buffer = gr_canvas_buffer(canvas, vertices, count);
    gr_draw *draw =
        gr_add_draw(canvas->pass, &(gr_draw_desc){NULL, shader, state, buffer, .count = (uint32_t)count});
    CHECK_OK(draw, canvas->frame->error);
    return draw;
}

gr_draw *gr_canvas_fill(gr_canvas *canvas, const gr_shader *shader, gr_state state, float z,
                        const float value[4])
{
    canvas_vertex corners[3] = {{{-1, -1, z, 1}}, {{3, -1, z, 1}}, {{-1, 3, z, 1}}};
    for (int i = 0; i < 3; i++)
        memcpy(corners[i].value, value, sizeof corners[i].value);
    return gr_canvas_draw(canvas, shader, state, corners, 3);
}

void gr_canvas_run(gr_canvas *canvas, gr_context *ctx)
{
    gr_error err;
    gr_run_destroy(canvas->run);
    CHECK_OK(canvas->run = gr_run_create(ctx ? ctx : test_context(), canvas->frame, &err), err);
    CHECK_OK(gr_run_frame(canvas->run, &err), err);
}

canvas_texel *gr_canvas_read(gr_canvas *canvas, gr_view view, int sample)
{
    gr_error err;
    gr_image image;
    if (!canvas->run)
        gr_canvas_run(canvas, NULL);
    CHECK_OK(gr_run_read(canvas->run, &image, view, sample, &err), err);
    size_t count = (size_t)image.width * (size_t)image.height;
    float *rgba = gr_frame_alloc(canvas->frame, count, sizeof(canvas_texel));
    CHECK(rgba);
    gr_decode_texels(rgba, image.format, image.texels, count);
    gr_image_free(&image);
    return (canvas_texel *)rgba;
}

canvas_texel *gr_canvas_colors(gr_canvas *canvas)
{
    return gr_canvas_read(canvas, (gr_view){canvas->color}, 0);
}
