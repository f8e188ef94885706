#include "golden/export/std140.h"
#include <string.h>

enum { SCALAR_BYTES = 4, STD140_COLUMN_BYTES = 16 };

void gr_pack_std140(void *block, const gr_draw *draw)
{
    const gr_shader *shader = draw->desc.shader;
    memset(block, 0, shader->std140_bytes);
    for (int i = 0; i < shader->field_count; i++) {
        const gr_uniform_field *field = &shader->fields[i];
        size_t column_bytes = (size_t)field->rows * SCALAR_BYTES;
        for (size_t column = 0; column < (size_t)field->columns; column++)
            memcpy((char *)block + field->std140_offset + column * STD140_COLUMN_BYTES,
                   (const char *)draw->uniforms + field->offset + column * column_bytes, column_bytes);
    }
}
