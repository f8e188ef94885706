#include "golden/export/std140.h"
#include <stdlib.h>
#include <string.h>

enum { SCALAR_BYTES = 4, COLUMN_BYTES = 16, BLOCK_ALIGNMENT = 256 };

size_t gr_std140_stride(const gr_draw *draw)
{
    return ((size_t)draw->desc.shader->std140_bytes + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT *
           BLOCK_ALIGNMENT;
}

static void pack_draw(uint8_t *block, const gr_draw *draw)
{
    const gr_shader *shader = draw->desc.shader;
    for (int i = 0; i < shader->field_count; i++) {
        const gr_uniform_field *field = &shader->fields[i];
        size_t packed_bytes = (size_t)field->rows * SCALAR_BYTES;
        for (size_t column = 0; column < (size_t)field->columns; column++)
            memcpy(block + field->std140_offset + column * COLUMN_BYTES,
                   (const char *)draw->uniforms + field->offset + column * packed_bytes, packed_bytes);
    }
}

bool gr_pack_std140(gr_bytes *blocks, const gr_pass *pass, gr_error *err)
{
    blocks->size = 0;
    for (int i = 0; i < pass->draw_count; i++)
        blocks->size += gr_std140_stride(pass->draws[i]);
    blocks->data = calloc(blocks->size + 1, 1);
    if (!blocks->data)
        return gr_fail(err, GR_ERROR_MEMORY, "out of memory for %zu bytes of uniforms", blocks->size);
    uint8_t *block = blocks->data;
    for (int i = 0; i < pass->draw_count; block += gr_std140_stride(pass->draws[i++]))
        pack_draw(block, pass->draws[i]);
    return true;
}
