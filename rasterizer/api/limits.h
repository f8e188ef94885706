/* Every limit on sizes and counts. Input past one is refused with GR_ERROR_LIMIT. */
#ifndef GR_API_LIMITS_H
#define GR_API_LIMITS_H

enum {
    GR_MAX_SIZE = 16384,       /* width or height of an image, texture or target */
    GR_MAX_VOLUME_SIZE = 2048, /* any side of a 3D texture */
    GR_MAX_LEVELS = 15,
    GR_MAX_SAMPLES = 8,
    GR_MAX_COLOR_TARGETS = 8,
    GR_MAX_TEXTURES = 32,   /* that one shader samples */
    GR_MAX_ATTRIBUTES = 16, /* of one shader or buffer, each up to four floats */
    GR_MAX_VARYINGS = 64,   /* scalar components that a fragment shader reads */
    GR_MAX_THREADS = 256,

    GR_MAX_TEXT_FILE_BYTES = 2000000000, /* OBJ, MTL, scene and manifest files */
    GR_MAX_MANIFEST_CASES = 10000,
    GR_MAX_MESH_TRIANGLES = 100000000,
    GR_MAX_MESH_VERTICES = 100000000,
    GR_MAX_FACE_CORNERS = 4096,
    GR_MAX_MESH_LIBRARIES = 256,  /* MTL files that one OBJ file names */
    GR_MAX_SHAPE_SEGMENTS = 1024, /* along one direction of a scene file's shape */
    GR_MAX_SCENE_OBJECTS = 100000,
    GR_MAX_SCENE_LIGHTS = 256,
    GR_MAX_SHADOW_LIGHTS = 16, /* lights with a shadow map, in one frame */
    GR_MAX_SCENE_PARTICLES = 1000000,
    GR_MAX_VOLUME_MATERIALS = 16, /* among the objects whose thickness is measured */
};

#endif
