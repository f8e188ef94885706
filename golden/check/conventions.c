#include "golden/check/conventions.h"
#include "scenes/math.h"

/* captured = offset + scale * z */
static const struct {
    float offset, scale;
} depth_maps[] = {{0, 1}, {1, -1}, {0.5F, 0.5F}, {-1, 2}};

/* `final` holds display values whatever its format. */
static bool is_srgb_encoded(const gr_target *target)
{
    return gr_target_is_final(target) || gr_format_describe(target->format)->encoding == GR_ENCODING_SRGB;
}

bool gr_alters_values(const gr_conventions *conventions, const gr_target *target)
{
    const gr_format_info *format = gr_format_describe(target->format);
    if (format->depth)
        return conventions->depth != GR_DEPTH_SAME;
    return (conventions->linear && is_srgb_encoded(target)) ||
           (conventions->premultiplied && format->channels == 4);
}

float gr_as_captured(const gr_conventions *conventions, const gr_target *target, const float texel[4],
                     int channel)
{
    float value = texel[channel];
    if (gr_format_describe(target->format)->depth)
        return channel ? value
                       : depth_maps[conventions->depth].offset + depth_maps[conventions->depth].scale * value;
    if (channel < 3 && conventions->linear && is_srgb_encoded(target))
        value = (float)gr_srgb_to_linear((double)value);
    return channel < 3 && conventions->premultiplied ? value * texel[3] : value;
}

float gr_as_stored(const gr_conventions *conventions, const gr_target *target, float value, float alpha,
                   int channel)
{
    if (gr_format_describe(target->format)->depth)
        return channel
                   ? value
                   : (value - depth_maps[conventions->depth].offset) / depth_maps[conventions->depth].scale;
    if (channel < 3 && conventions->premultiplied)
        value /= alpha;
    return channel < 3 && conventions->linear && is_srgb_encoded(target)
               ? (float)gr_linear_to_srgb((double)value)
               : value;
}
