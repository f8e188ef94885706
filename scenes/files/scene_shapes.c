/* The `shape` property of a scene file. */
#include "scenes/builtin/props.h"
#include "scenes/files/scene_file.h"

enum {
    PLANE,
    BOX,
    ROUNDED_BOX,
    SPHERE,
    CYLINDER,
    CONE,
    TORUS,
    KNOT,
    COLUMN,
    VASE,
    BOWL,
    PEDESTAL,
    ARCH,
    SHAPE_COUNT
};

static const struct {
    const char *name, *usage;
    int lengths, counts; /* so many numbers of each, in that order */
    double defaults[GR_MOST_SHAPE_NUMBERS];
} shapes[SHAPE_COUNT] = {
    {"plane", "SIZE-X SIZE-Z CELLS", 2, 1, {10, 10, 8}},
    {"box", "SIZE-X SIZE-Y SIZE-Z", 3, 0, {1, 1, 1}},
    {"rounded-box", "SIZE-X SIZE-Y SIZE-Z RADIUS", 4, 0, {1, 1, 1, 0.1}},
    {"sphere", "RADIUS SEGMENTS", 1, 1, {1, 48}},
    {"cylinder", "RADIUS HEIGHT SEGMENTS", 2, 1, {0.5, 1, 48}},
    {"cone", "RADIUS HEIGHT SEGMENTS", 2, 1, {0.5, 1, 48}},
    {"torus", "RADIUS TUBE-RADIUS SEGMENTS SIDES", 2, 2, {1, 0.25, 64, 24}},
    {"knot", "RADIUS TUBE-RADIUS P Q SEGMENTS SIDES", 2, 4, {1, 0.16, 2, 3, 192, 16}},
    {"column", "HEIGHT", 1, 0, {3}},
    {"vase", "no numbers"},
    {"bowl", "no numbers"},
    {"pedestal", "no numbers"},
    {"arch", "WIDTH HEIGHT DEPTH PIER-WIDTH", 4, 0, {2.5, 3.5, 0.6, 0.3}},
};

const char *gr_shape_name(int shape)
{
    return shape < SHAPE_COUNT ? shapes[shape].name : NULL;
}

static gr_mesh *make(gr_scene *scene, int shape, const double *size, const int *count)
{
    switch (shape) {
    case PLANE:
        return gr_shape_plane(scene, size[0], size[1], count[0]);
    case BOX:
    case ROUNDED_BOX:
        return gr_shape_rounded_box(scene, size[0], size[1], size[2], size[3]);
    case SPHERE:
        return gr_shape_sphere(scene, size[0], count[0]);
    case CYLINDER:
        return gr_shape_cylinder(scene, size[0], size[1], count[0]);
    case CONE:
        return gr_shape_cone(scene, size[0], size[1], count[0]);
    case TORUS:
        return gr_shape_torus(scene, size[0], size[1], count[0], count[1]);
    case KNOT:
        return gr_shape_knot(scene, size[0], size[1], count[0], count[1], count[2], count[3]);
    case COLUMN:
        return gr_prop_column(scene, size[0]);
    case VASE:
        return gr_prop_vase(scene);
    case BOWL:
        return gr_prop_bowl(scene);
    case PEDESTAL:
        return gr_prop_pedestal(scene);
    default:
        return gr_prop_arch(scene, size[0], size[1], size[2], size[3]);
    }
}

gr_mesh *gr_make_shape(gr_scene *scene, const gr_property *property)
{
    int shape = property->choice, lengths = shapes[shape].lengths, total = lengths + shapes[shape].counts;
    const char *name = shapes[shape].name, *usage = shapes[shape].usage;
    double size[GR_MOST_SHAPE_NUMBERS] = {0};
    int count[GR_MOST_SHAPE_NUMBERS] = {0};
    if (property->count > total)
        gr_scene_fail(scene, GR_ERROR_CORRUPT, "a %s takes %s", name, usage);
    for (int i = 0; i < total; i++) {
        double value = i < property->count ? property->numbers[i] : shapes[shape].defaults[i];
        if (i < lengths && value >= 1e-9 && value <= 1e9)
            size[i] = value;
        else if (i < lengths)
            gr_scene_fail(scene, GR_ERROR_SCENE, "a %s takes %s, and %g is not a length from 1e-9 to 1e9",
                          name, usage, value);
        else if (value >= 1 && value <= GR_MAX_SHAPE_SEGMENTS && value == floor(value))
            count[i - lengths] = (int)value;
        else
            gr_scene_fail(scene, GR_ERROR_LIMIT, "a %s takes %s, and %g is not a whole number from 1 to %d",
                          name, usage, value, GR_MAX_SHAPE_SEGMENTS);
    }
    if ((shape == TORUS || shape == KNOT) && size[1] >= size[0])
        gr_scene_fail(scene, GR_ERROR_SCENE, "a %s takes %s, and the tube's radius must be the smaller", name,
                      usage);
    if (shape == ARCH && (2 * size[3] >= size[0] || 2 * size[1] <= size[0]))
        gr_scene_fail(scene, GR_ERROR_SCENE,
                      "an arch must be wider than its two piers, and higher than half its width");
    return gr_scene_failed(scene) ? NULL : make(scene, shape, size, count);
}
