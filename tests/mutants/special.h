/* Edits that one or two mutants need: matrices built wrongly, passes out of order, and faulty bakes. */
#ifndef GR_TESTS_MUTANTS_SPECIAL_H
#define GR_TESTS_MUTANTS_SPECIAL_H

#include "tests/mutants/mutant.h"

draw_edit transform_plane_as_point, negate_depth_offset, translate_for_depth_offset;
frame_edit fit_depth_to_receivers, skip_psm_inversion;
frame_edit attach_depth_to_sums, keep_stencil_between_lights;
frame_edit reverse_transparency, move_transparency_last;
frame_edit sum_shared_texels, blur_across_charts;

#endif
