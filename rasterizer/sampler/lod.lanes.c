/* The level of detail, in the GPU's floating point of ten significant bits, which truncates
 * (docs/hardware/sampler.md, Level of detail). */
#include "rasterizer/sampler/lod.h"
#include "rasterizer/output/half.h"
#include "rasterizer/sampler/cube.h"
#include <float.h>

#define MAX_STEP 0x1p40F /* past every last level, and far from overflow */

enum { LAST_LOD = 256 * GR_MAX_LEVELS };

/* How far a pixel's two neighbours are, in texels along each axis. */
typedef struct texel_steps {
    vf dx[3], dy[3];
} texel_steps;

/* Every LOD ends here. */
INLINE vi finish_lod(const gr_bound_texture *t, vi lod)
{
    lod = clamp_i(lod, splat_i(0), splat_i(256 * (t->level_count - 1)));
    return t->sampler.mip == GR_MIP_NEAREST ? (lod + 128) & ~255 : lod;
}

INLINE vf chop(vf x)
{
    return (vf)((vi)x & ~0x3fff);
}

INLINE vf power_of_two(vf x)
{
    return (vf)((vi)x & FLOAT_INFINITY);
}

/* a - b in an adder that keeps `bits` bits, counted from the top of the larger. */
INLINE vf difference(vf a, vf b, int bits)
{
    vi top = max_i(max_i((vi)power_of_two(a), (vi)power_of_two(b)), (vi)splat_f(0x1p-100F));
    vf unit = (vf)(top - ((bits - 1) << 23)), scale = (vf)((254 << 23) - (vi)unit);
    if (bits < 24)
        return chop(trunc_f(a * scale) - trunc_f(b * scale)) * unit;
    vi units = to_int(a * scale) - to_int(b * scale), size = max_i(units, -units);
    vf magnitude = chop(to_float(size & ~(size >> 24))) * unit; /* without the bit that would round up */
    return (vf)((vi)min_f(magnitude, splat_f(MAX_STEP)) | (units & INT32_MIN));
}

/* The exact sum, truncated. */
INLINE vf chopped_sum(vf a, vf b)
{
    vf sum = a + b, b_part = sum - a, error = (a - (sum - b_part)) + (b - b_part);
    vm rounded_outwards = lt_f(splat_f(0), abs_f(error)) & lt_i((vi)error ^ (vi)sum, splat_i(0));
    return chop((vf)((vi)sum + mask_to_int(rounded_outwards)));
}

/* x * factor, for x that is not negative, with half a unit of x added. */
INLINE vf times(vf x, float factor)
{
    return chop(exact_fma_f(x, splat_f(factor), power_of_two(x) * 0x1p-10F));
}

/* d * size, without the low six bits of each partial product. */
INLINE vf to_texels(vf d, int size)
{
    int exponent = 31 - __builtin_clz((unsigned)size), multiplier = size << 9 >> exponent;
    if (multiplier == 512)
        return d * (float)(1 << exponent);
    vi mantissa = ((vi)d >> 14 & 511) | 512, product = mantissa * (multiplier >> 6) + 7;
    for (int bit = 0; bit < 6; bit++)
        if (multiplier >> bit & 1)
            product += mantissa >> (6 - bit);
    return chop(to_float(product)) * ((float)(1 << exponent) * 0x1p-12F) * (vf)((vi)d & ~0x7fffff);
}

/* high + 11/32 middle + 1/4 low; for a pixel's diagonal, 11/16 of that. */
INLINE vf length(const vf v[3], int axes, bool diagonal)
{
    vf x = abs_f(v[0]), y = abs_f(v[1]), high = max_f(x, y), middle = min_f(x, y), low = splat_f(0);
    if (axes == 3) {
        vf z = abs_f(v[2]);
        low = min_f(middle, z);
        middle = max_f(middle, min_f(high, z));
        high = max_f(high, z);
        low = diagonal ? times(low, 11.0F / 8) * 0.125F : low * 0.25F;
        vf unit =
            max_f(power_of_two(high), splat_f(0x1p-100F)) * 0x1p-22F; /* so that the sum never rounds up */
        low = trunc_f(low / unit) * unit;
    }
    vf sum = diagonal ? times(high, 11.0F / 8) * 0.5F + times(middle, 121.0F / 64) * 0.125F
                      : high + times(middle, 11.0F / 8) * 0.25F;
    return chop(axes == 3 ? sum + low : sum);
}

/* The GPU's table of 256 * log2(1 + i / 256). The polynomial gives every entry but the two ends. */
INLINE vi log2_fraction(vi i)
{
    static const float terms[] = {30.10792F, -69.426F, 115.64223F, -182.86897F, 368.5375F, 1.1905481F};
    vf x = to_float(i) * 0x1p-8F, sum = splat_f(-6.35503F);
    UNROLL
    for (int term = 0; term < 6; term++)
        sum = sum * x + terms[term];
    return select_i(nonzero(i), min_i(to_int(sum), splat_i(255)), i);
}

INLINE vi lod_of_steps(const texel_steps *s, int axes, vm no_diagonals)
{
    vf plus[3], minus[3];
    UNROLL
    for (int axis = 0; axis < axes; axis++) {
        plus[axis] = difference(s->dx[axis], -s->dy[axis], 11);
        minus[axis] = difference(s->dx[axis], s->dy[axis], 11);
    }
    vf sides = max_f(length(s->dx, axes, false), length(s->dy, axes, false));
    vf diagonals = max_f(length(plus, axes, true), length(minus, axes, true));
    vi rho = (vi)select_f(no_diagonals, sides, max_f(sides, diagonals));
    return ((rho >> 23) - 127) * 256 + log2_fraction(rho >> 15 & 255);
}

static NOINLINE vi lod_in_plane(const texel_steps *s, vm no_diagonals)
{
    return lod_of_steps(s, 2, no_diagonals);
}

static vi lod_of_texture(const gr_bound_texture *t, const texel_steps *s)
{
    return t->traits.kind == GR_TEXTURE_3D ? lod_of_steps(s, 3, mask_none()) : lod_in_plane(s, mask_none());
}

INLINE int axis_count(const gr_bound_texture *t)
{
    return t->traits.kind == GR_TEXTURE_2D ? 2 : 3;
}

/* The step from p, in the axes of its face, to a neighbour's direction. Returns the neighbour's face. */
static vi cube_step(vf step[3], const vf p[3], vi face, const vf direction[3], int size)
{
    vf point[3], q[3], normal[3], side[3];
    vi other = face_of(direction);
    project_on_cube(point, direction);
    to_face(q, point, face);
    from_face(normal, (vf[3]){splat_f(0), splat_f(0), splat_f(1)}, other);
    to_face(side, normal, face);
    vf beyond_edge = to_texels(chopped_sum(splat_f(1), -q[2]), size);
    for (int axis = 0; axis < 2; axis++) {
        vf to_edge = to_texels(chopped_sum(splat_f(1), -side[axis] * p[axis]), size);
        vf on_face = to_texels(difference(q[axis], p[axis], 25), size);
        step[axis] =
            select_f(eq_f(side[axis], splat_f(0)), on_face, chopped_sum(to_edge, beyond_edge)) * 0.5F;
    }
    return other;
}

/* pixels: the coordinates of a quad's first pixel, its right neighbour and its lower one. */
static vi cube_quad_lod(const gr_bound_texture *t, vf pixels[3][3])
{
    vf point[3], p[3];
    texel_steps s;
    vi face = face_of(pixels[0]);
    project_on_cube(point, pixels[0]);
    to_face(p, point, face);
    vi right = cube_step(s.dx, p, face, pixels[1], t->levels.size[0][0]);
    vi below = cube_step(s.dy, p, face, pixels[2], t->levels.size[0][0]);
    vi lod = lod_in_plane(&s, nonzero((right ^ face) | (below ^ face)));
    return select_i(eq_i(right, face ^ 1) | eq_i(below, face ^ 1), splat_i(LAST_LOD), lod);
}

static vi quad_lod(const gr_bound_texture *t, vf pixels[3][3])
{
    texel_steps s;
    for (int axis = 0; axis < axis_count(t); axis++) {
        vf finite[3];
        UNROLL
        for (int pixel = 0; pixel < 3; pixel++)
            finite[pixel] = clamp_f(nan_to_zero(pixels[pixel][axis]), FLT_MAX);
        s.dx[axis] = to_texels(difference(finite[1], finite[0], 25), t->levels.size[axis][0]);
        s.dy[axis] = to_texels(difference(finite[2], finite[0], 25), t->levels.size[axis][0]);
    }
    return lod_of_texture(t, &s);
}

/* Four vectors at a time, transposed so that each lane is a quad. */
void gr_lod_from_quads(vi *lod, const gr_bound_texture *texture, const gr_lookup *lookup)
{
    int last = lookup->count - 1;
    for (int first = 0; first <= last; first += 4) {
        vf pixels[3][3];
        for (int axis = 0; axis < axis_count(texture); axis++) {
            vi rows[4];
            UNROLL
            for (int i = 0; i < 4; i++)
                rows[i] = (vi)lookup->coord[axis][first + i < last ? first + i : last];
            transpose_quads(rows);
            UNROLL
            for (int pixel = 0; pixel < 3; pixel++)
                pixels[pixel][axis] = (vf)rows[pixel];
        }
        bool cube = texture->traits.kind == GR_TEXTURE_CUBE;
        vi by_quad = finish_lod(texture, cube ? cube_quad_lod(texture, pixels) : quad_lod(texture, pixels));
        vi rows[4] = {by_quad, by_quad, by_quad, by_quad};
        transpose_quads(rows);
        UNROLL
        for (int i = 0; i < 4; i++)
            if (first + i <= last)
                lod[first + i] = rows[i];
    }
}

/* Turns a gradient of the direction into one of the coordinates on its face. */
static void project_gradient(vf gradient[3], const vf direction[3])
{
    vf point[3], p[3], local[3], scale = cube_scale(direction) * 0.5F;
    vi face = face_of(direction);
    project_on_cube(point, direction);
    to_face(p, point, face);
    to_face(local, gradient, face);
    for (int axis = 0; axis < 2; axis++)
        gradient[axis] = (local[axis] - p[axis] * local[2]) * scale;
}

INLINE void gradient_step(vf step[3], const gr_bound_texture *t, const gr_lookup *lookup,
                          const vf *const gradient[3], int vector)
{
    bool cube = t->traits.kind == GR_TEXTURE_CUBE;
    for (int axis = 0; axis < axis_count(t); axis++)
        step[axis] = gradient[axis][vector];
    if (cube)
        project_gradient(
            step, (vf[3]){lookup->coord[0][vector], lookup->coord[1][vector], lookup->coord[2][vector]});
    for (int axis = 0; axis < (cube ? 2 : axis_count(t)); axis++)
        step[axis] = to_texels(chop(clamp_f(nan_to_zero(step[axis]), MAX_STEP)), t->levels.size[axis][0]);
}

void gr_lod_from_gradients(vi *lod, const gr_bound_texture *texture, const gr_lookup *lookup)
{
    for (int vector = 0; vector < lookup->count; vector++) {
        if (!any(lookup->live[vector]))
            continue;
        texel_steps s;
        gradient_step(s.dx, texture, lookup, lookup->ddx, vector);
        gradient_step(s.dy, texture, lookup, lookup->ddy, vector);
        lod[vector] = finish_lod(texture, lod_of_texture(texture, &s));
    }
}

void gr_lod_explicit(vi *lod, const gr_bound_texture *texture, const gr_lookup *lookup)
{
    for (int vector = 0; vector < lookup->count; vector++)
        lod[vector] = finish_lod(texture, to_int(saturate_f(lookup->lod[vector] * 0x1p-4F) * 0x1p12F));
}
