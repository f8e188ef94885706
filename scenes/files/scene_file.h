/* A scene file, parsed: sections of properties. */
#ifndef GR_SCENES_SCENE_FILE_H
#define GR_SCENES_SCENE_FILE_H

#include "scenes/files/reader.h"

typedef enum gr_section_kind {
    GR_SECTION_CAMERA,
    GR_SECTION_ENVIRONMENT,
    GR_SECTION_SUN,
    GR_SECTION_POINT_LIGHT,
    GR_SECTION_SPOT_LIGHT,
    GR_SECTION_MATERIAL,
    GR_SECTION_OBJECT,
    GR_SECTION_PARTICLES,
    GR_SECTION_KINDS
} gr_section_kind;

enum { GR_MOST_SHAPE_NUMBERS = 6 };

/* One property's value. Which fields hold it depends on the property. */
typedef struct gr_property {
    struct gr_property *next;
    const char *key;
    int line;
    const char *text;
    int choice; /* a pattern, role or shape; 1 for yes */
    int count;
    double numbers[GR_MOST_SHAPE_NUMBERS];
} gr_property;

typedef struct gr_section {
    struct gr_section *next;
    gr_section_kind kind;
    const char *name;
    int line;
    gr_property *properties; /* in the file's order */
} gr_section;

/* Returns the first section, in the scene's memory. Failures go to the scene. */
gr_section *gr_parse_scene_file(gr_reader *reader);
/* NULL if the section leaves it out. */
const gr_property *gr_find_property(const gr_section *section, const char *key);

/* The built-in shapes of a scene file. NULL past the last. */
const char *gr_shape_name(int shape);
/* Makes the shape that a property describes, or fails the scene. */
gr_mesh *gr_make_shape(gr_scene *scene, const gr_property *property);

#endif
