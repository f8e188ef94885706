#include "tests/scenes/fixtures.h"

#define HEAD "goldrast-scene 1\n"
#define BOX HEAD "[object]\nshape box\n"

static gr_scene *read_finished(const char *path)
{
    gr_scene *scene = new_scene();
    gr_error err;
    gr_read_scene(scene, path);
    CHECK_OK(gr_scene_finish(scene, &err), err);
    return scene;
}

static void check_refused(const char *text, const char *message)
{
    check_read_fails(gr_read_scene, write_text("my.scene", text), message);
}

TEST(the_example_scene_says_what_it_means)
{
    gr_scene *scene = read_finished("scenes/examples/terrace.scene");
    CHECK(scene->object_count == 5 && scene->light_count == 2 && scene->particle_count == 120);
    CHECK(gr_find_object(scene, "ball")->role == GR_ROLE_TRANSPARENT);
    const gr_object *gem = gr_find_object(scene, "gem");
    CHECK(gem->material->albedo.y == 0.5f && !gem->material->two_sided &&
          gr_mesh_require_closed(gem->mesh, NULL));
    CHECK_NEAR(gem->mesh->bounds.max.x - gem->mesh->bounds.min.x, 1.2, 1e-6);
    CHECK(scene->lights[1].color.z == 2.5f && scene->camera.fov_y_degrees == 38);
    gr_scene_destroy(scene);
}

TEST(a_lone_object_is_lit_and_in_view)
{
    gr_scene *scene = read_finished(write_text("my.scene", BOX "scale 1000\ntranslate 0 0 9000\n"));
    CHECK(scene->light_count == 1 && scene->lights[0].kind == GR_LIGHT_DIRECTIONAL);
    gr_dmat4 to_clip = gr_mul(gr_camera_projection(&scene->camera, 16.0 / 9), gr_camera_view(&scene->camera));
    gr_bounds seen = gr_transform_bounds(to_clip, scene->bounds);
    CHECK(seen.min.x > -1 && seen.max.x < 1 && seen.min.y > -1.001 && seen.max.y < 1.001);
    CHECK(seen.min.z > 0 && seen.max.z < 1 && seen.max.y - seen.min.y > 1);
    gr_scene_destroy(scene);
}

TEST(transforms_apply_in_the_order_written)
{
    gr_scene *scene = read_finished(
        write_text("my.scene", BOX "translate 1 0 0\nrotate-z 90\nscale 1 3 1\ntranslate 0 0 2\n"));
    CHECK_POINT(gr_bounds_center(scene->bounds), 0, 3, 2, 0);
    gr_scene_destroy(scene);
}

TEST(an_untidy_scene_file_reads_like_a_clean_one)
{
    gr_scene *scene = read_finished(write_text(
        "my.scene",
        "\xef\xbb\xbf# mine\r\nGoldrast-Scene 1\r\n[ OBJECT  My Ball ] # round\r\n\tShape\tSphere 2 # big\r\n"
        "material \"Red paint\"\r\nrole\xc2\xa0Volume\r\n[Sun] # up\r\n[material Red paint]\r\nalbedo "
        "#FF0000 # "
        "red"));
    const gr_object *ball = gr_find_object(scene, "My Ball");
    CHECK(ball && ball->role == GR_ROLE_VOLUME && ball->bounds.max.y == 2);
    CHECK_POINT(gr_to_dvec3(ball->material->albedo), 1, 0, 0, 1e-7);
    gr_scene_destroy(scene);
}

TEST(an_open_mesh_stays_two_sided_under_another_material)
{
    write_text("leaf.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    gr_scene *scene = read_finished(write_text(
        "my.scene", BOX "material m\n[object]\nmesh leaf.obj\nmaterial m\n[material m]\npower 7\n"));
    CHECK(!scene->objects[0].material->two_sided && scene->objects[1].material->two_sided);
    CHECK(scene->objects[1].material->power == 7);
    gr_scene_destroy(scene);
    check_refused(HEAD "[object]\nmesh leaf.obj\n", "gone.mtl\" is missing");
}

TEST(scene_errors_give_file_line_and_nearest_name)
{
    check_refused("", "my.scene:1: a scene file starts with \"goldrast-scene 1\"");
    check_refused("goldrast-scene 2\n", "my.scene:1: this scene file is version 2");
    check_refused(HEAD, "nothing to draw");
    check_refused(HEAD "shape box\n", "my.scene:2: \"shape\" must follow a heading");
    check_refused(HEAD "[object]\nposition 0 1 0\n", "property \"position\"; choose from: mesh, shape");
    check_refused(HEAD "[objet]\n", "my.scene:2: unknown section \"objet\"; did you mean \"object\"?");
    check_refused(HEAD "[object\n", "my.scene:2: the heading lacks its ]");
    check_refused(BOX "tranlsate 1 2 3\n",
                  "my.scene:4: unknown [object] property \"tranlsate\"; did you mean \"translate\"?");
    check_refused(BOX "material bras\n[material brass]\n",
                  "my.scene:4: unknown material \"bras\"; did you mean \"brass\"?");
    check_refused(BOX "shape cone\n", "my.scene:4: shape is already given on line 3");
    check_refused(BOX "translate 1 2\n", "my.scene:4: translate takes 3 numbers, not 2");
    check_refused(BOX "scale 1 0 1\n", "my.scene:4: scale is 0");
    check_refused(BOX "[material m]\n\nalbedo 255 0 0\n",
                  "my.scene:6: albedo is 255, but must be from 0 to 1");
    check_refused(BOX "[material m]\ntexture gone.png\n", "my.scene:5: texture");
    check_refused(BOX "[material m]\n[material m]\n", "my.scene:5: material \"m\" is defined twice");
    check_refused(BOX "[camera]\nnear 5\nfar 2\n", "my.scene:6: far is 2, but must be beyond near");
    check_refused(BOX "[camera]\n[camera]\n", "my.scene:5: a scene has only one");
    check_refused(BOX "[spot-light]\ninner 50\nouter 40\n", "my.scene:5: inner is 50");
    check_refused(HEAD "[object]\nmesh gone.obj\n", "my.scene:3: mesh");
    check_refused(HEAD "[object]\nshape sphere -1\n", "my.scene:3: a sphere takes RADIUS SEGMENTS");
}

TEST(counts_past_the_limits_are_refused)
{
    check_refused(HEAD "[particles]\ncount 1e9\n", "my.scene:3: count is 1e+09");
    check_refused(HEAD "[object]\nshape sphere 1 100000\n", "my.scene:3: a sphere takes");
}
