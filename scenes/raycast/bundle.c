/* Ray sets, and placing them in a scene. */
#include "scenes/raycast/layout.h"
#include <stdlib.h>
#include <string.h>

static double radical_inverse(uint32_t index)
{
    double sum = 0;
    for (uint32_t rest = index, place = 2; rest; rest >>= 1, place *= 2)
        sum += (double)(rest & 1) / place;
    return sum;
}

/* Sets a ray's bit in every row above its bin. The position is from 0 to 1. */
static void enter_ray(uint32_t *table, int words, int ray, double position)
{
    for (int row = (int)fmin(position * RAY_BINS, RAY_BINS - 1) + 1; row <= RAY_BINS; row++)
        table[row * words + ray / 32] |= 1U << ray % 32;
}

gr_ray_set *gr_ray_set_create(gr_ray_weighting weighting, int count, gr_error *err)
{
    if (count < 1 || count > GR_MAX_BUNDLE_RAYS) {
        gr_fail(err, GR_ERROR_LIMIT, "%d rays a sample: use 1 to %d", count, GR_MAX_BUNDLE_RAYS);
        return NULL;
    }
    int words = (count + RAY_GROUP - 1) / RAY_GROUP * (RAY_GROUP / 32);
    size_t table_words = (size_t)words * (RAY_BINS + 1);
    size_t bytes = sizeof(gr_ray_set) + 2 * table_words * sizeof(uint32_t);
    gr_ray_set *rays = aligned_alloc(CACHE_LINE, bytes);
    if (!rays) {
        gr_fail(err, GR_ERROR_MEMORY, "no memory for %d rays", count);
        return NULL;
    }
    memset(rays, 0, bytes);
    rays->count = count;
    rays->words = words;
    rays->below_azimuth = (uint32_t *)(rays + 1);
    rays->below_elevation = rays->below_azimuth + table_words;
    for (int i = 0; i < count; i++) {
        double u = (i + 0.5) / count, azimuth = 2 * GR_PI * radical_inverse((uint32_t)i);
        double z = weighting == GR_RAYS_COSINE ? sqrt(1 - u) : u, radius = sqrt(1 - z * z);
        double x = radius * gr_cos(azimuth), y = radius * gr_sin(azimuth), along = x / (fabs(x) + fabs(y));
        rays->direction[i] = gr_to_vec3(gr_xyz(x, y, z));
        rays->x[i] = (float)(x / z);
        rays->y[i] = (float)(y / z);
        rays->length[i] = (float)(1 / z);
        enter_ray(rays->below_azimuth, words, i, (y < 0 ? 3 + along : 1 - along) / 4);
        enter_ray(rays->below_elevation, words, i, z / (z + radius));
    }
    return rays;
}

void gr_ray_set_destroy(gr_ray_set *rays)
{
    free(rays);
}

gr_vec3 gr_ray_direction(const gr_ray_set *rays, int index)
{
    return rays->direction[index];
}

gr_bundle gr_bundle_about(gr_dvec3 origin, gr_dvec3 normal, uint32_t index)
{
    double turn = 2 * GR_PI * gr_hash_unit(index + 1);
    gr_dvec3 across = gr_perpendicular(normal);
    gr_dvec3 x = gr_along(gr_scale(across, gr_cos(turn)), gr_cross(normal, across), gr_sin(turn));
    return (gr_bundle){.origin = gr_to_vec3(origin),
                       .axes = {gr_to_vec3(x), gr_to_vec3(gr_cross(normal, x)), gr_to_vec3(normal)}};
}

gr_dvec3 gr_bundle_direction(const gr_bundle *bundle, gr_dvec3 local)
{
    gr_dvec3 sum = gr_scale(gr_to_dvec3(bundle->axes[0]), local.x);
    sum = gr_along(sum, gr_to_dvec3(bundle->axes[1]), local.y);
    return gr_along(sum, gr_to_dvec3(bundle->axes[2]), local.z);
}

void gr_cast_bundle(gr_openness *result, gr_isa isa, const gr_bvh *bvh, const gr_ray_set *rays,
                    const gr_bundle *bundle)
{
    static gr_bundle_caster *const casters[GR_VARIANT_COUNT] = {GR_VARIANTS(, gr_cast_bundle)};
    casters[isa](result, bvh, rays, bundle);
}

gr_dvec3 gr_open_direction(const gr_openness *result, const gr_ray_set *rays, const gr_bundle *bundle)
{
    gr_dvec3 sum = {0, 0, result->escaped == 0};
    for (int word = 0; word < rays->words; word++)
        for (uint32_t bits = result->open[word]; bits; bits &= bits - 1)
            sum = gr_add(sum, gr_to_dvec3(rays->direction[32 * word + __builtin_ctz(bits)]));
    return gr_normalize(gr_bundle_direction(bundle, sum));
}
