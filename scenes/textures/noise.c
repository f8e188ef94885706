#include "scenes/textures/noise.h"
#include "scenes/core/store.h"

static double lattice(int x, int y, int period, uint32_t seed)
{
    return gr_hash_unit((uint32_t)(x % period) + gr_hash((uint32_t)(y % period) + gr_hash(seed + 1)));
}

/* Returns the lattice cell, within the period, and sets the eased position in it. */
static int find_cell(double x, int period, double *blend)
{
    double cell = floor(x);
    *blend = gr_smoothstep(0, 1, x - cell);
    return (int)gr_clamp(cell - period * floor(cell / period), 0, period - 1);
}

double gr_noise(double x, double y, int period, uint32_t seed)
{
    double across, down, rows[2];
    period = period < 1 ? 1 : period;
    int left = find_cell(x, period, &across), top = find_cell(y, period, &down);
    for (int i = 0; i < 2; i++)
        rows[i] = lattice(left, top + i, period, seed) * (1 - across) +
                  lattice(left + 1, top + i, period, seed) * across;
    return rows[0] * (1 - down) + rows[1] * down;
}

/* Noise is separable, so only the lattice's rows are evaluated and the rest are blends of two. */
static void add_octave(float *grain, int period, float amplitude)
{
    int span = GR_GRAIN_SIZE / period;
    float above[GR_GRAIN_SIZE] = {0}, below[GR_GRAIN_SIZE] = {0}, ease[GR_GRAIN_SIZE];
    for (int i = 0; i < span; i++)
        ease[i] = (float)gr_smoothstep(0, span, i);
    for (int row = 0; row <= period; row++) {
        for (int cell = 0, x = 0; cell < period; cell++) {
            float left = (float)lattice(cell, row, period, (uint32_t)period) - 0.5f;
            float right = (float)lattice(cell + 1, row, period, (uint32_t)period) - 0.5f;
            for (int i = 0; i < span; i++, x++) {
                above[x] = below[x];
                below[x] = amplitude * (left + (right - left) * ease[i]);
            }
        }
        for (int i = 0; row > 0 && i < span; i++, grain += GR_GRAIN_SIZE)
            for (int x = 0; x < GR_GRAIN_SIZE; x++)
                grain[x] += above[x] + (below[x] - above[x]) * ease[i];
    }
}

const float *gr_scene_grain(gr_scene *scene)
{
    if (scene->store->grain)
        return scene->store->grain;
    float *grain = gr_scene_alloc(scene, (size_t)GR_GRAIN_SIZE * GR_GRAIN_SIZE, sizeof *grain);
    float amplitude = 1.3f;
    for (int period = 4; grain && period <= GR_GRAIN_SIZE / 4; period *= 2) {
        add_octave(grain, period, amplitude);
        amplitude *= 0.58f;
    }
    return scene->store->grain = grain;
}
