#ifndef GR_TESTS_SCENES_FIXTURES_H
#define GR_TESTS_SCENES_FIXTURES_H

#include "scenes/files.h"
#include "scenes/topology.h"
#include "tests/support/test.h"

#define CHECK_POINT(point, ex, ey, ez, tolerance) \
    CHECK_NEAR(gr_length(gr_sub(point, gr_xyz(ex, ey, ez))), 0, tolerance)

static inline gr_scene *new_scene(void)
{
    gr_scene *scene = gr_scene_create(NULL);
    CHECK(scene);
    return scene;
}

static inline const char *write_text(const char *name, const char *text)
{
    return test_write(name, text, strlen(text));
}

static inline void check_read_fails(void (*read)(gr_scene *, const char *), const char *path,
                                    const char *message)
{
    gr_scene *scene = new_scene();
    read(scene, path);
    CHECK_CONTAINS(scene->error.message, message);
    gr_scene_destroy(scene);
}

static inline gr_dvec3 corner_at(const gr_mesh *mesh, uint32_t index)
{
    return gr_to_dvec3(mesh->vertices[mesh->indices[index]].position);
}

#endif
