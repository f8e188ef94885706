/* Images as files. */
#ifndef GR_API_IMAGE_FILE_H
#define GR_API_IMAGE_FILE_H

#include "rasterizer/api/image.h"

/* Reads a PNG, DDS, OpenEXR or PFM file into the narrowest format that keeps every value. */
bool gr_image_read(gr_image *image, const char *path, gr_error *err);

/* Writes the kind of file that the extension names, whole or not at all. */
bool gr_image_write(const gr_image *image, const char *path, gr_error *err);

#endif
