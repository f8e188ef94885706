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

/* Fills an empty scene for --scene. */
void gr_read_scene(gr_scene *scene, const char *path);

/* Writes scene.obj (in world space), scene.mtl and the textures (PNG; heights as DDS) into a folder that
 * exists. */
bool gr_write_obj(const gr_scene *scene, const char *folder, gr_error *err);

#endif
