/* For large triangles. The interpolator's sum (evaluate.h) is a term per column plus a term per row, so
 * both are tabulated once. Each is split into a multiple of 2^22 and the rest: like parts then add
 * exactly as floats, and adding the two sums truncates as the GPU does. */
#ifndef GR_PIPELINE_TERMS_H
#define GR_PIPELINE_TERMS_H

#include "rasterizer/pipeline/evaluate.h"

INLINE void store_split(float *high, float *low, wide term)
{
    const double grid = FLOOR_BY_ADDING * 0x1p22;
    vd first = (term.half[0] + 0x1p21 + grid) - grid, second = (term.half[1] + 0x1p21 + grid) - grid;
    store_f(high, narrow_d(first, second));
    store_f(low, narrow_d(term.half[0] - first, term.half[1] - second));
}

/* Tabulates from pixel `first` up to `end`, for a plane whose origin is at pixel `origin`. */
INLINE void tabulate(gr_terms *terms, float slope, double constant, int origin, int first, int end)
{
    vd coarse = splat_d((double)slope), fine = low_d(trunc_f(splat_f(slope * 0.0625F)));
    wide to_sample = widen(to_float((lane_index() & 1) * 16 - 8));
    for (int at = first; at < end; at += LANES) {
        wide to_centre = widen(to_float((lane_index() + (at - origin)) | 1)), term;
        UNROLL
        for (int h = 0; h < 2; h++)
            term.half[h] =
                (exact_fma_d(coarse, to_centre.half[h], splat_d(FLOOR_BY_ADDING)) - FLOOR_BY_ADDING) +
                exact_fma_d(fine, to_sample.half[h], splat_d(constant));
        store_split(terms->high + at, terms->low + at, term);
    }
}

/* One part of the sums of the vector whose first pixel is at these terms. */
INLINE vf add_terms(const float *column, const float *row)
{
    return shuffle_quads(repeat_quad(column), PLANE_X(lane_index())) +
           shuffle_quads(repeat_quad(row), PLANE_Y(lane_index()));
}

#endif
