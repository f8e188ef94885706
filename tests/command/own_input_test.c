/* Meshes and scenes as users bring them. */
#include "rasterizer/api/image_file.h"
#include "tests/scenes/fixtures.h"
#include "tests/support/command.h"
#include <stdio.h>

#define HEAD "goldrast-scene 1\n"
#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define OUTWARD "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define INWARD "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n"
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define FACING_DOWN "f 1/1 2/2 3/3 4/4\n"

/* Copies the final picture. */
static void render(uint8_t rgba[96 * 54][4], const char *name, const char *options)
{
    CHECK_RUN(0, "goldrast render %s %s --size 96x54 -o out", name, options);
    char path[100];
    snprintf(path, sizeof path, "out/%s/final.png", name);
    gr_image image;
    gr_file_info info;
    gr_error err;
    CHECK_OK(gr_image_load(&image, &info, test_path(path), NULL, &err), err);
    CHECK(gr_image_bytes(&image) == sizeof(uint8_t[96 * 54][4]));
    memcpy(rgba, image.texels, gr_image_bytes(&image));
    gr_image_free(&image);
}

static int count_differences(const char *name, const char *one, const char *other, int codes)
{
    uint8_t a[96 * 54][4], b[96 * 54][4];
    render(a, name, one);
    render(b, name, other);
    int count = 0;
    for (int i = 0; i < 96 * 54; i++)
        count += a[i][1] - b[i][1] > codes || b[i][1] - a[i][1] > codes;
    return count;
}

TEST(a_mesh_that_faces_away_is_turned_over)
{
    write_text("out.obj", TETRAHEDRON OUTWARD);
    write_text("in.obj", TETRAHEDRON INWARD);
    CHECK_EQ(count_differences("stencil-shadows", "--mesh out.obj", "--mesh in.obj", 1), 0);
    gr_scene *scene = new_scene();
    gr_stage_mesh(scene, write_text("down.obj", SQUARE FACING_DOWN));
    CHECK(gr_face_normal(scene->meshes[0], 0).y > 0 && scene->meshes[0]->vertices[0].normal.y == 1);
    gr_scene_destroy(scene);
}

TEST(a_flat_mesh_has_an_outline)
{
    write_text("flat.obj", SQUARE FACING_DOWN);
    CHECK(count_differences("sketch", "--mesh flat.obj",
                            "--mesh flat.obj --set normal-weight=0 --set depth-weight=0", 100) > 100);
}

TEST(a_framed_model_fits_a_narrow_picture)
{
    write_text("m.obj", "v 0 0 0\nv 4 0 0\nv 0 1 0\nv 0 0 1\n" OUTWARD);
    write_text("my.scene", HEAD "[object]\nmesh m.obj\n");
    for (int i = 0; i < 2; i++) {
        CHECK_RUN(0, "goldrast render sketch %s --size 60x120 -o out",
                  i ? "--mesh m.obj" : "--scene my.scene");
        gr_image image;
        gr_error err;
        CHECK_OK(gr_image_read(&image, test_path("out/sketch/final.png"), &err), err);
        int inked[60] = {0}, columns = 0;
        for (size_t k = 0; k < gr_image_bytes(&image) / 4; k++)
            inked[k % 60] |= ((const uint8_t *)image.texels)[4 * k] < 128;
        for (int x = 0; x < 60; x++)
            columns += inked[x];
        CHECK(!inked[0] && !inked[59] && columns > 30);
        gr_image_free(&image);
    }
}

TEST(thin_walls_can_be_seen_in_thickness)
{
    write_text("leaf.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 0.004\n" OUTWARD);
    CHECK(count_differences("thickness", "--mesh leaf.obj", "--mesh leaf.obj --set density=0", 20) > 200);
}

TEST(vertex_colors_blend_linearly_over_a_triangle)
{
    /* Each corner has one primary, so each channel is a barycentric weight. */
    write_text("unit.obj", "v 0 0 0 0 0 1\nv 1 0 0 1 0 0\nv 0 1 0 0 1 0\nf 1 2 3\n");
    write_text("bytes.obj", "v 0 0 0 0 0 255\nv 1 0 0 255 0 0\nv 0 1 0 0 255 0\nf 1 2 3\n");
    write_text("my.scene",
               HEAD "[object]\nmesh unit.obj\n[camera]\nposition 0.25 0.5 1\ntarget 0.25 0.5 0\nfov 1\n");
    uint8_t seen[96 * 54][4];
    render(seen, "deferred.view-albedo", "--scene my.scene");
    const uint8_t *middle = seen[27 * 96 + 48];
    CHECK_NEAR(middle[0], 255 * gr_linear_to_srgb(0.25), 1.5);
    CHECK_NEAR(middle[1], 255 * gr_linear_to_srgb(0.5), 1.5);
    CHECK_NEAR(middle[2], 255 * gr_linear_to_srgb(0.25), 1.5);
    CHECK_EQ(count_differences("deferred", "--mesh unit.obj", "--mesh bytes.obj", 0), 0);
}

static void write_texel(const char *name, uint8_t red, uint8_t green, uint8_t blue)
{
    uint8_t texel[4] = {red, green, blue, 255};
    gr_error err;
    CHECK_OK(gr_image_write(&(gr_image){GR_FORMAT_RGBA8, 1, 1, texel}, test_path(name), &err), err);
}

TEST(a_normal_map_is_not_taken_for_heights)
{
    write_texel("normals.png", 128, 128, 255);
    write_texel("heights.png", 220, 220, 220);
    write_text("m.mtl", "newmtl a\nmap_Bump normals.png\nnewmtl b\nmap_Bump heights.png\n");
    gr_scene *scene = new_scene();
    gr_stage_mesh(scene, write_text("m.obj", "mtllib m.mtl\n" SQUARE "usemtl a\n" FACING_DOWN
                                             "usemtl b\n" FACING_DOWN));
    CHECK(!scene->objects[0].material->height_map && scene->objects[1].material->height_map &&
          !scene->warnings);
    gr_scene_destroy(scene);
    check_read_fails(gr_read_scene, write_text("my.scene", HEAD "[material a]\nheight-map normals.png\n"),
                     "is a normal map");
}

TEST(objects_share_a_mesh_file_but_not_their_changes_to_it)
{
    write_text("m.obj", SQUARE FACING_DOWN);
    gr_scene *scene = new_scene();
    gr_read_scene(scene, write_text("my.scene", HEAD "[material a]\nalbedo 0.25\n[material b]\nalbedo 0.5\n"
                                                     "[object]\nmesh m.obj\nmaterial a\ntile 3\n"
                                                     "[object]\nmesh m.obj\nmaterial b\n"
                                                     "[object]\nmesh m.obj\nmaterial a\n"
                                                     "[object]\nmesh m.obj\nmaterial a\nfit 4\n"));
    const gr_object *o = scene->objects;
    CHECK(scene->object_count == 4 && o[1].mesh == o[2].mesh);
    CHECK(o[0].mesh->vertices[1].uv.x == 3 && o[1].mesh->vertices[1].uv.x == 1 &&
          o[3].mesh->bounds.max.x == 2);
    CHECK(o[0].material->albedo.x == 0.25f && o[1].material->albedo.x == 0.5f && o[2].material->two_sided);
    gr_scene_destroy(scene);
}

TEST(a_plain_scene_is_bright_and_shows_relief)
{
    write_text("my.scene", HEAD "[object]\nshape sphere\n");
    uint8_t seen[96 * 54][4];
    render(seen, "deferred", "--scene my.scene");
    CHECK(seen[24 * 96 + 48][1] > seen[0][1] + 20);
    CHECK(count_differences("relief", "--scene my.scene", "--scene my.scene --set method=bump", 4) > 50);
}

TEST(the_default_camera_frames_particles_and_not_their_floor)
{
    gr_scene *scene = new_scene();
    gr_read_scene(
        scene, write_text("my.scene", HEAD "[object]\nshape plane 500 500\n[particles]\nposition 9 2 0\n"));
    CHECK_POINT(scene->camera.position, 9, 2, 0, 10);
    gr_scene_destroy(scene);
}

TEST(showcase_renders_what_it_cannot_bake)
{
    /* One smooth chart with no uvs, which lies over itself from any side. */
    write_text("m.obj", TETRAHEDRON "s 1\n" OUTWARD);
    CHECK(count_differences("showcase", "--mesh m.obj --set occlusion-size=64",
                            "--mesh m.obj --set occlusion=0", 1) > 0);
    write_text("my.scene", HEAD "[object]\nshape box\n[point-light]\n[particles]\n");
    CHECK_EQ(count_differences("showcase", "--scene my.scene --set occlusion-size=4",
                               "--scene my.scene --set occlusion=0", 0),
             0);
}

TEST(bakes_over_their_budget_stay_close_to_the_full_ones)
{
    write_text("my.scene",
               HEAD "[object]\nshape sphere 1 64\ntranslate 0 1 0\n[object]\nshape plane 4 4 64\n");
#define AO "--scene my.scene --set map-size=32 --set rays=128 --set sample-budget="
    CHECK(count_differences("ao-bake", AO "0", AO "1", 0) > 0);
    CHECK_EQ(count_differences("ao-bake", AO "0", AO "1", 8), 0);
#define APERTURE "--scene my.scene --set rays=256 --set vertex-budget="
    CHECK(count_differences("ambient-aperture", APERTURE "0", APERTURE "20000", 0) > 0);
    CHECK(count_differences("ambient-aperture", APERTURE "0", APERTURE "20000", 32) < 20);
}

TEST(a_huge_clear_value_does_not_black_out_a_preview)
{
    write_text("m.obj", TETRAHEDRON OUTWARD);
    CHECK_RUN(0, "goldrast render thickness --mesh m.obj --size 96x54 -o out");
    gr_image image;
    gr_error err;
    CHECK_OK(gr_image_read(&image, test_path("out/thickness/preview/opaque-distance.png"), &err), err);
    int greys = 0;
    for (size_t i = 0; i < gr_image_bytes(&image); i += 4)
        greys += ((const uint8_t *)image.texels)[i] % 255 != 0;
    CHECK(greys > 96 * 54 / 2); /* the floor */
    gr_image_free(&image);
}

static void write_repeated(const char *start, const char *section, int count)
{
    FILE *file = fopen(test_path("my.scene"), "w");
    CHECK(file);
    fputs(start, file);
    for (int i = 0; i < count; i++)
        fprintf(file, "%s %d 1 0\n", section, 2 * i);
    CHECK(fclose(file) == 0);
}

TEST(one_techniques_limit_spares_the_others_but_a_bad_file_is_reported_once)
{
    write_repeated(HEAD "[object]\nshape box\n", "[point-light]\nposition", GR_MAX_SHADOW_LIGHTS + 1);
    test_output run = CHECK_RUN(2, "goldrast render shadow-map sketch --scene my.scene --size 8x8 -o out");
    CHECK_CONTAINS(run.err, "shadow-map was not rendered");
    CHECK_CONTAINS(run.out, "out/sketch");
    write_text("empty.obj", "v 0 0 0\n");
    const char *cause = strstr(CHECK_RUN(2, "goldrast render --all --mesh empty.obj -o out").err, "no faces");
    CHECK(cause && !strstr(cause + 1, "no faces"));
}

TEST(many_meshes_share_one_occlusion_map)
{
    write_text("m.obj", SQUARE FACING_DOWN);
    write_repeated(HEAD, "[object]\nmesh m.obj\ntranslate", 40);
    CHECK_RUN(0, "goldrast render ao-bake --scene my.scene --size 8x8 --set rays=4 -o out");
    CHECK(strcmp(CHECK_RUN(0, "cd out/ao-bake && echo occlusion*").out, "occlusion.dds\n") == 0);
}

TEST(every_technique_renders_the_example_scene)
{
    CHECK_RUN(0, "goldrast render $(goldrast list | grep -Ev '[.]|ao-bake|aperture') --size 16x9 -o out "
                 "--scene \"$ROOT/scenes/examples/terrace.scene\"");
    CHECK_RUN(0, "goldrast render ao-bake ambient-aperture --set rays=4 --size 16x9 -o out "
                 "--scene \"$ROOT/scenes/examples/terrace.scene\"");
}
