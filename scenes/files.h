/* Scenes from and to files. docs/scenes.md describes the formats. Errors give file and line. */
#ifndef GR_SCENES_FILES_H
#define GR_SCENES_FILES_H

#include "scenes/scene.h"

typedef struct gr_obj_info {
    size_t triangles;
    gr_bounds bounds; /* of the vertices that faces use; all zero if there are no faces */
    double area;
} gr_obj_info;

/* Measures an OBJ file's geometry. Materials and textures are not opened. */
bool gr_obj_measure(gr_obj_info *info, const char *path, gr_error *err);

/* Adds an OBJ file's faces as subjects: one object per material, at the end of scene->objects.
 * Returns how many. With a size above 0 the model is first scaled so that its longest side has that
 * length, and stood on the origin. A missing MTL file or texture goes to scene->warnings. */
int gr_add_obj(gr_scene *scene, const char *path, double size, gr_dmat4 transform);

/* Fills an empty scene for --mesh: the subjects come first, GR_STAGE_SIZE long and standing on the
 * origin, then the object "floor" at y = 0; a sun, a point light and a spot light; a camera. */
#define GR_STAGE_SIZE 2.0
void gr_stage_mesh(gr_scene *scene, const char *path);

/* The sky of the stage, and of a scene file that names none. It is darker than what is lit, so that
 * automatic exposure leaves that bright. */
#define GR_DUSK_ZENITH gr_rgb(0.04, 0.1, 0.3)
#define GR_DUSK_HORIZON gr_rgb(0.07, 0.1, 0.17)

/* Fills an empty scene for --scene. */
void gr_read_scene(gr_scene *scene, const char *path);

/* Receives a file's name, without a folder, and its contents. */
typedef bool gr_file_sink(void *user, const char *name, const void *data, size_t bytes, gr_error *err);

/* Makes scene.obj (the objects in order, in world space), scene.mtl and a file for each map. */
bool gr_write_obj(const gr_scene *scene, gr_file_sink *sink, void *user, gr_error *err);

typedef struct gr_file_name {
    char text[80];
} gr_file_name;

/* NAME-INDEX.png, or .dds for heights, whose 16 bits our PNG files cannot hold. */
gr_file_name gr_map_file_name(const gr_map *map);

#endif
