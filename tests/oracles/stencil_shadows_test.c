#include "tests/support/oracle.h"

enum { WIDTH = 121, HEIGHT = 69 };

/* One pure colour per light, so that each channel tells of one shadow. */
static void open_air(gr_scene *scene)
{
    gr_material *white = gr_add_material(scene, "white", gr_rgb(0.9, 0.9, 0.9));
    gr_add_object(scene, "floor", gr_shape_plane(scene, 16, 16, 4), white, gr_identity());
    gr_add_object(scene, "torus", gr_shape_torus(scene, 1.1, 0.45, 14, 8), white,
                  gr_mul(gr_translation(-0.4, 1.5, 0), gr_rotation(gr_xyz(1, 0, 0.4), 25)));
    gr_add_object(scene, "box", gr_shape_box(scene, 1, 1, 1), white,
                  gr_mul(gr_place(2.4, 0.6, 0.5, 30, 1), gr_scaling(0.7, 1.5, 1.2)));
    gr_add_object(scene, "sheet", gr_shape_plane(scene, 1.2, 1, 2), white,
                  gr_mul(gr_translation(-3, 1.4, 1), gr_rotation(gr_xyz(1, 0, 0), 170)));
    gr_material *two_sided = gr_add_material(scene, "two-sided", gr_rgb(0.9, 0.9, 0.9));
    two_sided->two_sided = true;
    scene->objects[3].material = two_sided;
    gr_add_sun(scene, gr_xyz(0.4, -1, 0.3), gr_rgb(1, 0, 0));
    gr_add_point_light(scene, gr_xyz(1.5, 6, -1.5), gr_rgb(0, 2, 0), 60);
    gr_add_spot_light(scene, gr_xyz(-0.5, 6.5, 1.5), gr_xyz(0, 0, 0), gr_rgb(0, 0, 2), 60, 140, 160);
    scene->ambient = gr_rgb(0, 0, 0);
    gr_set_camera(scene, gr_xyz(1, 5, 8), gr_xyz(0, 0.3, 0.5), 36, 0.2, 40);
}

/* The camera is in the red light's shadow of a box that it cannot see. */
static void under_a_roof(gr_scene *scene)
{
    open_air(scene);
    gr_add_object(scene, "roof", gr_shape_box(scene, 1.5, 0.2, 1.5), scene->materials[0],
                  gr_translation(0.2, 7, 7.4));
}

/* A bit for each light that reaches the surface seen through a point of the picture; -1 near a terminator,
 * where flat faces and smooth normals disagree. */
static int lights_seen(const oracle_frame *frame, double x, double y, oracle_hit *hit)
{
    *hit = oracle_cast(frame->world, oracle_camera_ray(frame->world, x, y), ORACLE_ALL_ROLES);
    int seen = 0;
    for (int i = 0; hit->object && i < 3; i++) {
        const gr_light *light = &frame->scene->lights[i];
        if (fabs(oracle_dot(hit->face_normal, oracle_ray_to_light(light, hit->position).direction)) < 0.02)
            return -1;
        seen |= !oracle_shadowed(frame->world, light, hit->position, ORACLE_ALL_ROLES) << i;
    }
    return hit->object ? seen : -1;
}

static bool clear_of_edges(const oracle_frame *frame, int x, int y, int seen, const oracle_hit *center)
{
    for (int corner = 0; corner < 4; corner++) {
        oracle_hit hit;
        if (lights_seen(frame, x + (corner & 1 ? 0.55 : 0.45), y + (corner & 2 ? 0.55 : 0.45), &hit) !=
                seen ||
            hit.object != center->object || fabs(hit.t - center->t) > 0.05)
            return false;
    }
    return true;
}

/* Lights in `lost_lights` must be missing from every pixel that they truly reach. */
static void check_shadows(gr_scene_builder *builder, const char *assignments, int lost_lights)
{
    oracle_frame *frame = oracle_render(&gr_technique_stencil_shadows, builder, WIDTH, HEIGHT, assignments);
    oracle_image radiance = oracle_target(frame, "radiance");
    int surfaces = 0, checked = 0, combinations = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            oracle_hit hit;
            int seen = lights_seen(frame, x + 0.5, y + 0.5, &hit);
            surfaces += hit.object != NULL;
            if (seen < 0 || (seen & lost_lights) != lost_lights || !clear_of_edges(frame, x, y, seen, &hit))
                continue;
            oracle_surface surface = oracle_surface_at(frame->scene, &hit);
            oracle_vec sum = {0};
            for (int i = 0; i < 3; i++)
                if ((seen & ~lost_lights) >> i & 1)
                    sum = oracle_add(sum, oracle_direct(&frame->scene->lights[i], &surface));
            CHECK_RGB(oracle_rgb(radiance, x, y), sum, 0.005, 2e-3, x, y);
            checked++;
            combinations |= 1 << seen;
        }
    CHECK(checked > (lost_lights ? 0.7 : 0.9) * surfaces && surfaces > WIDTH * HEIGHT / 2);
    CHECK(lost_lights || combinations == 255);
    oracle_free(frame);
}

TEST(each_pixel_is_the_sum_of_the_lights_that_rays_reach)
{
    check_shadows(open_air, "", 0);
    check_shadows(open_air, "count=z-pass", 0);
}

TEST(z_fail_is_right_with_the_camera_in_shadow)
{
    check_shadows(under_a_roof, "", 0);
    check_shadows(under_a_roof, "count=two-pass depth=d32f", 0);
}

TEST(z_pass_loses_the_light_in_whose_shadow_the_camera_stands)
{
    check_shadows(under_a_roof, "count=z-pass", 1);
}

static void open_box(gr_scene *scene)
{
    gr_mesh *box = gr_shape_box(scene, 1, 1, 1);
    box->index_count -= 3;
    gr_add_object(scene, "box", box, gr_add_material(scene, "white", gr_rgb(1, 1, 1)), gr_identity());
    gr_add_sun(scene, gr_xyz(0.4, -1, 0.3), gr_rgb(1, 1, 1));
}

TEST(an_open_caster_is_refused)
{
    gr_error err = oracle_refusal(&gr_technique_stencil_shadows, open_box, "");
    CHECK_CONTAINS(err.message, "needs a closed caster");
    CHECK_CONTAINS(err.message, "borders a hole");
}

/* The box as a file with two materials gives it: two objects, each open. */
static void box_in_two_parts(gr_scene *scene)
{
    open_air(scene);
    gr_object box = scene->objects[2];
    scene->objects[2] = scene->objects[--scene->object_count];
    for (size_t half = 0; half < 2; half++) {
        gr_mesh *part = gr_copy_mesh(scene, box.mesh);
        part->index_count /= 2;
        part->indices += half * part->index_count;
        gr_add_object(scene, "part", part, box.material, box.transform)->subject = true;
    }
}

TEST(the_parts_of_a_mesh_cast_one_shadow)
{
    check_shadows(box_in_two_parts, "", 0);
}
