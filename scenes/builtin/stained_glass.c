/* Light crosses windows, two panes that overlap and a hollow bottle. A ball stands between the sun and the
 * panes, and others stand behind the windows. */
#include "scenes/builtin/props.h"
#include "scenes/builtin/shadow_scenes.h"

enum { COLORS = 6, SECTORS = 6 };
#define WINDOW_Z (-2.6)
#define WINDOW_RADIUS 0.9
#define SPRING 2.2 /* where a window's round head begins */

typedef struct palette {
    const gr_material *glass[COLORS], *lead, *marble, *stone;
} palette;

static void add_pane(gr_scene *scene, const gr_material *glass, gr_dmat4 place, double width, double height)
{
    gr_mesh *pane = gr_shape_quad(scene, gr_xyz(0, 0, 0), gr_xyz(width, 0, 0), gr_xyz(width, height, 0),
                                  gr_xyz(0, height, 0));
    gr_add_object(scene, "pane", pane, glass, place);
}

/* A fan of panes over a grid of them. */
static void add_window(gr_scene *scene, const palette *with, double x, int first_color)
{
    const double width = 2 * WINDOW_RADIUS / 3, height = SPRING / 3;
    gr_dmat4 center = gr_translation(x, SPRING, WINDOW_Z);
    for (int i = 0; i < 9; i++) {
        int column = i % 3, row = i / 3;
        add_pane(scene, with->glass[(first_color + column + 2 * row) % COLORS],
                 gr_translation(x - WINDOW_RADIUS + width * column, height * row, WINDOW_Z), width, height);
    }
    const double reach = 1.05 * WINDOW_RADIUS, angle = GR_PI / SECTORS;
    const gr_dvec3 sector[3] = {{0, 0, 0}, {reach, 0, 0}, {reach * gr_cos(angle), reach * gr_sin(angle), 0}};
    const gr_mesh *wedge = gr_shape_triangles(scene, sector, 1),
                  *spoke = gr_shape_box(scene, reach, 0.045, 0.05);
    for (int i = 0; i < SECTORS; i++) {
        gr_dmat4 turned = gr_mul(center, gr_rotation(gr_xyz(0, 0, 1), 180.0 * i / SECTORS));
        gr_add_object(scene, "wedge", wedge, with->glass[(first_color + i) % COLORS], turned);
        if (i > 0)
            gr_add_object(scene, "spoke", spoke, with->lead,
                          gr_mul(turned, gr_translation(reach / 2, 0, 0.001 * i)));
    }
    for (int i = 1; i <= 3; i++)
        gr_add_block(scene, "transom", with->lead, gr_xyz(x - 1, height * i - 0.03, WINDOW_Z - 0.04),
                     gr_xyz(x + 1, height * i + 0.03, WINDOW_Z + 0.04), 1);
    for (int side = -1; side <= 1; side += 2)
        gr_add_block(scene, "mullion", with->lead,
                     gr_xyz(x + side * width / 2 - 0.03, -0.02, WINDOW_Z - 0.033),
                     gr_xyz(x + side * width / 2 + 0.03, SPRING, WINDOW_Z + 0.033), 1);
}

static void add_wall(gr_scene *scene, const palette *with)
{
    const gr_mesh *arch =
        gr_tile(gr_prop_arch(scene, 2.4, SPRING + 1.22, 0.3, 1.2 - WINDOW_RADIUS), 0.5, 0.5);
    for (int i = 0; i < 4; i++) {
        double x = -5.78 + 2.38 * i;
        gr_add_object(scene, "arch", arch, with->stone, gr_translation(x, -0.02, WINDOW_Z + 0.01 * (i % 2)));
        add_window(scene, with, x, i + i / 2);
    }
    gr_add_block(scene, "cornice", with->marble, gr_xyz(-7.13, 3.37, WINDOW_Z - 0.25),
                 gr_xyz(2.7, 3.55, WINDOW_Z + 0.25), 3);
}

static void add_ornaments(gr_scene *scene, const palette *with)
{
    const gr_mesh *vase = gr_prop_vase(scene);
    gr_add_object(scene, "tinted vase", vase, with->marble, gr_place(-4.6, -0.02, -0.9, 0, 1.2));
    gr_add_object(scene, "tinted ball", gr_shape_sphere(scene, 0.42, 32), with->marble,
                  gr_translation(-1.9, 0.41, -1));
    add_pane(scene, with->glass[1], gr_place(2.5, 0.01, 0.1, -12, 1), 1.5, 1.5);
    add_pane(scene, with->glass[3], gr_place(2.9, 0.01, 0.75, -24, 1), 1.4, 1.05);
    gr_add_object(scene, "bottle", vase, gr_add_glass(scene, "bottle", gr_rgb(0.95, 0.45, 0.5)),
                  gr_place(1.9, 0.01, 1, 0, 1.25));
    gr_add_object(scene, "pedestal", gr_prop_pedestal(scene), with->marble,
                  gr_mul(gr_translation(4.45, -0.02, -0.6), gr_scaling(0.5, 1.3, 0.5)));
    gr_add_object(scene, "ball in the sun", gr_shape_sphere(scene, 0.34, 32), with->marble,
                  gr_translation(4.45, 1.6, -0.6));
}

void gr_scene_stained_glass(gr_scene *scene)
{
    static const gr_vec3 colors[COLORS] = {{0.95f, 0.1f, 0.1f}, {0.98f, 0.8f, 0.12f},  {0.12f, 0.25f, 0.95f},
                                           {0.15f, 0.8f, 0.9f}, {0.98f, 0.42f, 0.08f}, {0.2f, 0.8f, 0.2f}};
    palette with;
    for (int i = 0; i < COLORS; i++) {
        gr_material *glass = gr_add_glass(scene, "stained glass", colors[i]);
        glass->opacity = 0.6f;
        glass->emissive = 0.13f;
        with.glass[i] = glass;
    }
    with.lead = gr_add_material(scene, "lead", gr_hex(0x383840));
    with.marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.88, 0.85));
    with.stone = gr_add_textured(scene, "stone", GR_PATTERN_PLASTER, gr_hex(0xe8c898));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 14, 9, 9), 0.45, 0.45),
                  gr_add_slabs(scene, "slabs", 0xe4e0d8), gr_translation(-1, 0, 0.6));
    add_wall(scene, &with);
    add_ornaments(scene, &with);

    gr_add_sun(scene, gr_xyz(-0.46, -0.55, 0.72), gr_rgb(2, 1.85, 1.6));
    scene->ambient = gr_rgb(0.07, 0.08, 0.13);
    scene->sky_zenith = gr_rgb(0.02, 0.05, 0.16);
    scene->sky_horizon = gr_rgb(0.06, 0.1, 0.2);
    gr_set_camera(scene, gr_xyz(5.4, 4.9, 7.6), gr_xyz(0.1, 0.65, -0.4), 36, 0.5, 40);
}
