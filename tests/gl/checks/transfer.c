/* What goes into OpenGL comes back with the same bits. */
#include "tests/gl/checks/checks.h"

/* Bytes from 1 to 59 make finite floats of every width, and depths below 1. */
static const void *ordinary_texels(gr_frame *frame, const gr_texture *texture, uint64_t *seed)
{
    size_t bytes = gr_texture_bytes(texture);
    uint8_t *data = gr_frame_alloc(frame, bytes, 1);
    CHECK(data);
    for (size_t i = 0; i < bytes; i++) {
        bool padding = texture->format == GR_FORMAT_D32F_S8 && i % 8 > 4;
        data[i] = padding ? 0 : (uint8_t)(1 + test_random(seed) % 59);
    }
    return data;
}

static void check_view(gr_gl_run *run, gr_view view)
{
    gr_error err;
    gr_image image;
    CHECK_OK(gr_gl_run_read(run, &image, view, 0, &err), err);
    const char *expected = (const char *)view.texture->data + gr_view_offset(view);
    CHECK_THAT(memcmp(image.texels, expected, gr_image_bytes(&image)) == 0, "%s, level %d, layer %d changed",
               view.texture->label, view.level, view.layer);
    gr_image_free(&image);
}

static void add_shapes(gr_frame *frame, gr_format format, uint64_t *seed)
{
    const gr_texture shapes[] = {{"2d", GR_TEXTURE_2D, format, 7, 5, 1, 3, 1},
                                 {"cube", GR_TEXTURE_CUBE, format, 6, 6, 1, 2, 1},
                                 {"3d", GR_TEXTURE_3D, format, 5, 3, 4, 2, 1}};
    for (int i = 0; i < (gr_format_describe(format)->depth ? 2 : 3); i++) {
        gr_texture texture = shapes[i];
        texture.label = gr_label(frame, "%s %s", texture.label, gr_format_name(format));
        texture.data = ordinary_texels(frame, &texture, seed);
        gr_add_texture(frame, &texture);
    }
}

TEST(every_format_level_face_and_slice_comes_back_from_opengl_unchanged)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    gr_error err;
    uint64_t seed = 1;
    gr_frame *frame = gr_frame_create(&err);
    CHECK_OK(frame, err);
    for (gr_format format = GR_FORMAT_NONE + 1; format < GR_FORMAT_COUNT; format++)
        add_shapes(frame, format, &seed);
    gr_gl_run *run = gr_gl_run_create(gl, frame, &err);
    CHECK_OK(run, err);
    for (int i = 0; i < frame->texture_count; i++)
        for (int level = 0; level < frame->textures[i]->levels; level++)
            for (int layer = 0; layer < gr_level_layers(frame->textures[i], level); layer++)
                check_view(run, (gr_view){frame->textures[i], level, layer});
    gr_gl_run_destroy(run);
    gr_frame_destroy(frame);
    gr_gl_close(gl);
}

TEST(a_view_written_to_opengl_changes_only_that_face)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    gr_error err;
    gr_frame *frame = gr_frame_create(&err);
    CHECK_OK(frame, err);
    gr_texture *cube = gr_add_texture(frame, &(gr_texture){"cube", GR_TEXTURE_CUBE, GR_FORMAT_R16, 1, 1});
    gr_gl_run *run = gr_gl_run_create(gl, frame, &err);
    CHECK_OK(run, err);
    gr_image written = {GR_FORMAT_R16, 1, 1, &(uint16_t){0x1234}}, image;
    CHECK_OK(gr_gl_run_write(run, (gr_view){cube, .layer = 4}, &written, &err), err);
    for (int face = 0; face < 6; face++) {
        CHECK_OK(gr_gl_run_read(run, &image, (gr_view){cube, .layer = face}, 0, &err), err);
        CHECK_EQ(*(const uint16_t *)image.texels, face == 4 ? 0x1234 : 0);
        gr_image_free(&image);
    }
    gr_gl_run_destroy(run);
    gr_frame_destroy(frame);
    gr_gl_close(gl);
}
