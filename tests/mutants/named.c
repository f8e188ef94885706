/* The mistakes that ports of each technique are known to make. `check` must catch every one. */
#include "tests/mutants/special.h"

#define ALL "*"

// clang-format off
const mutant named_mutants[] = {
    /* The sky lies on the clear value and fails LESS. */
    {"sky-eps-zero-less", "infinite-far-plane", {STATE("sky:starry_sky:*", depth.compare, GR_COMPARE_LESS)}, "far=exact"},
    {"sky-translates", "infinite-far-plane", {TEXT(ALL, "vec4(in_direction, 0.0)", "vec4(in_direction, 1.0)")}},
    /* The row (0, 0, eps - 1, (eps - 2) n) is for depth from -1 to 1. Directions keep their depth. */
    {"infinite-gl-row", "infinite-far-plane", {AFTER_VERTEX("scene:*", "gl_Position.z -= CAMERA_NEAR;")}},

    {"oblique-gl-row", "oblique-clip", {AFTER_VERTEX("re*tion:lit:*", "gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;")}},
    {"oblique-plane-as-point", "oblique-clip", {EACH_DRAW("re*tion:lit:*", transform_plane_as_point)}},
    {"reflection-winding-kept", "oblique-clip", {STATE("reflection:*", front_clockwise, false)}},

    {"offset-sign", "projection-depth-offset", {EACH_DRAW("decals:*", negate_depth_offset)}},
    {"offset-moves-geometry", "projection-depth-offset", {EACH_DRAW("decals:*", translate_for_depth_offset)}},
    {"offset-missing", "projection-depth-offset", .setting = "delta=0"},

    {"linear-depth-noperspective", "linear-depth", {TEXT(ALL, "out float view_depth", "noperspective out float view_depth"),
                                                    TEXT(ALL, "in float view_depth", "noperspective in float view_depth")}},
    {"linear-depth-radial", "linear-depth", {TEXT(ALL, "d = view_depth", "d = length(view_position)")}},
    {"linear-depth-no-near", "linear-depth", {SCALE("*:linear_per_fragment:*", "near_distance", 0)}},

    {"thickness-depth-test-on", "thickness", {WHOLE_FRAME(attach_depth_to_sums),
                                              STATE("thickness-*", depth.compare, GR_COMPARE_LESS)}},
    {"thickness-fp16", "thickness", {FORMAT("thickness-*", GR_FORMAT_RG16F)}},
    /* Every clamp is kept, so only the slant of the ray is lost. */
    {"thickness-z-not-ray", "thickness", {TEXT("thickness-*", "contribution(g,", "contribution(g * d / t,")}},

    {"particle-alpha-min", "particle-lighting", {STATE("volume:*", color[0].alpha.op, GR_BLEND_MIN)}},
    {"particle-clear-zero", "particle-lighting", {CLEAR_TO_ZERO("volume")}},
    {"particle-exit-not-flipped", "particle-lighting", {TEXT(ALL, "z1 = 1.0 - stored.g", "z1 = stored.g")}},

    {"normal-green-flipped", "relief", {TEXT(ALL, "frame * tangent_N", "frame * (tangent_N * vec3(1.0, -1.0, 1.0))")}},
    {"parallax-sign", "relief", {TEXT(ALL, "slide = -V.xy", "slide = V.xy")}},
    {"pom-no-refine", "relief", {TEXT(ALL, "q - overshoot * q_step", "q")}},

    /* The stored cosine is taken for the radius, or the radius is subtracted in place of its cosine. */
    {"aperture-cos-as-angle", "ambient-aperture", {TEXT(ALL, "acos(saturate(cos_r0))", "saturate(cos_r0)")}},
    {"aperture-cos-as-angle", "ambient-aperture.humus", {TEXT(ALL, "(cos_c - cos_r0)", "(cos_c - r0)")}},
    {"aperture-world-light", "ambient-aperture", {TEXT(ALL, "frame * tangent_B", "mat3(CAMERA_VIEW) * tangent_B")}},
    {"aperture-unnormalised", "ambient-aperture", {TEXT(ALL, "overlap / light_area", "overlap / HEMISPHERE")}},

    {"horizon-clamp-azimuth", "horizon-map", {SAMPLER(ALL, "horizon_map", wrap[2], GR_WRAP_CLAMP)}},
    {"horizon-atan2-swapped", "horizon-map", {TEXT(ALL, "L * relief.frame", "(L * relief.frame).yxz")}},
    {"horizon-angle-as-sine", "horizon-map", {TEXT(ALL, "- horizon_sine", "- min(asin(horizon_sine), 1.0)")}},

    {"ao-shared-texel-summed", "ao-bake.filter-none", {WHOLE_FRAME(sum_shared_texels)}},
    {"ao-blur-unmasked", "ao-bake", {WHOLE_FRAME(blur_across_charts)}},
    {"ao-no-origin-offset", "ao-bake", .setting = "ray-offset=0"},

    {"deferred-y-flip", "deferred", {TEXT("lighting:*", "1.0 - 2.0 * screen_uv.y", "2.0 * screen_uv.y - 1.0")}},
    {"normal-z-positive", "deferred", {TEXT("lighting:*", "return N;", "return vec3(N.xy, abs(N.z));")}},
    {"accumulate-unorm8", "deferred", {FORMAT("radiance", GR_FORMAT_RGBA8)}},
    {"spot-full-angle", "deferred", {TEXT(ALL, "source.cos_inner", "cos(2.0 * acos(source.cos_inner))"),
                                     TEXT(ALL, "source.cos_outer", "cos(2.0 * acos(source.cos_outer))")}},
    {"palette-filtered", "deferred.palette", {TEXT(ALL, "(index + 0.5)", "index"),
                                              SAMPLER(ALL, "palette", filter, GR_FILTER_LINEAR)}},

    {"gouraud-affine", "forward-fixed-function", {TEXT(ALL, "out vec3 vertex_", "noperspective out vec3 vertex_"),
                                                  TEXT(ALL, "in vec3 vertex_", "noperspective in vec3 vertex_")}},
    {"specular-times-texture", "forward-fixed-function", {TEXT(ALL, "* diffuse + specular", "* (diffuse + specular)")}},
    {"normal-matrix-plain", "forward-fixed-function", {TEXT(ALL, "normal_matrix * in_normal", "mat3(model_view) * in_normal")}},

    {"transparent-front-to-back", "forward-transparency", {WHOLE_FRAME(reverse_transparency)}},
    {"transparent-alpha-twice", "forward-transparency", {STATE("transparency:*", color[0].rgb.src, GR_FACTOR_SRC_ALPHA)}},
    {"transparent-after-tonemap", "forward-transparency", {WHOLE_FRAME(move_transparency_last)}},

    {"glow-after-clamp", "hdr-post", {TEXT(ALL, "max(c - glow_threshold", "max(min(c, 1.0) - glow_threshold")}},
    /* Each tap lands on a texel's corner. */
    {"blur-half-texel", "hdr-post", {TEXT("*:post_blur:*", "texelFetch(", "textureLod("),
                                     TEXT("*:post_blur:*", "tap, 0)", "vec2(tap) / vec2(last + 1), 0.0)"),
                                     SAMPLER("*:post_blur:*", ALL, filter, GR_FILTER_LINEAR)}},
    {"srgb-twice", "hdr-post", {TEXT("final:*", "vec4(mapped, 1.0)",
        "vec4(mix(1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, 12.92 * mapped, lessThan(mapped, vec3(0.0031308))), 1.0)")}},
    {"fog-raw-depth", "hdr-post", {TEXT("fog:*", "fog_planar ? -p.z : length(p)",
                                        "(1.0 + CAMERA_NEAR / p.z) * CAMERA_FAR / (CAMERA_FAR - CAMERA_NEAR)")}},

    {"shadow-no-bias", "shadow-map", {SCALE_BIAS("shadow-*", 0)}},
    {"shadow-v-flip", "shadow-map", {TEXT(ALL, "shadow_uv = located.xy", "shadow_uv = vec2(located.x, 1.0 - located.y)")}},
    /* Each of the nine taps is still compared on its own, which is the form that shows least. */
    {"pcf-filter-then-compare", "shadow-map", {
        TEXT(ALL, "textureLod(shadow_map, reference, 0.0)", "textureLodOffset(shadow_map, reference, 0.0, ivec2(0))"),
        TEXT(ALL, "textureLodOffset(shadow_map, reference,", "FILTER_FIRST(reference,"),
        TEXT(ALL, "\nstruct ShadowCube", "\n#define FILTER_FIRST(at, lod, offset) "
             "float(at.z <= textureLodOffset(shadow_values, at.xy, lod, offset).r)\nstruct ShadowCube"),
        SAMPLER(ALL, "shadow_values", filter, GR_FILTER_LINEAR)}},
    {"fit-drops-offscreen-casters", "shadow-map", {WHOLE_FRAME(fit_depth_to_receivers)}},
    {"cube-radial-vs-axial", "shadow-map.point", {TEXT(ALL, "depth_scale * inverse_major", "depth_scale / length(v)")}},

    {"psm-no-inversion", "warped-shadow-map.psm", {WHOLE_FRAME(skip_psm_inversion)}},
    {"warp-divide-per-vertex", "warped-shadow-map", {AFTER_VERTEX("*:shadowed:*", "shadow_position /= shadow_position.w;")}},
    {"warp-clips-casters", "warped-shadow-map", {WHOLE_FRAME(fit_depth_to_receivers)}},

    {"glass-writes-depth", "transparent-shadow-map.multiply", {STATE("shadow-*:blended", depth.write, true)}},
    {"glass-no-depth-test", "transparent-shadow-map.multiply", {STATE("shadow-*:blended", depth.compare, GR_COMPARE_OFF)}},
    {"glass-clear-black", "transparent-shadow-map", {CLEAR_TO_ZERO("shadow-*")}},
    {"glass-replace-blend", "transparent-shadow-map.multiply", {STATE("shadow-*:blended", color[0].blend, false)}},

    {"stencil-not-cleared", "stencil-shadows", {WHOLE_FRAME(keep_stencil_between_lights)}},
    {"stencil-saturates", "stencil-shadows", {STATE("volumes-*", stencil_back.depth_fail, GR_STENCIL_INCR_CLAMP),
                                              STATE("volumes-*", stencil_front.depth_fail, GR_STENCIL_DECR_CLAMP)}},
    {"volume-finite-far", "stencil-shadows", {AFTER_VERTEX("*:stencil_*", "gl_Position.z *= CAMERA_FAR / (CAMERA_FAR - CAMERA_NEAR);")}},
    {"volume-lequal", "stencil-shadows", {STATE("volumes-*", depth.compare, GR_COMPARE_LESS_EQUAL)}},

    {"noise-clamp", "noise-sky", {SAMPLER(ALL, "noise_volume", wrap[0], GR_WRAP_CLAMP),
                                  SAMPLER(ALL, "noise_volume", wrap[1], GR_WRAP_CLAMP),
                                  SAMPLER(ALL, "noise_volume", wrap[2], GR_WRAP_CLAMP)}},
    {"noise-nearest-slice", "noise-sky", {TEXT(ALL, "frequency * c,", "vec3(frequency * c.xy, (floor(32.0 * frequency * c.z) + 0.5) / 32.0),")}},
    {"sky-direction-per-vertex", "noise-sky", {TEXT(ALL, "normalize(sky_direction)", "sky_direction"),
                                               AFTER_VERTEX("*:noise_sky:*", "sky_direction = normalize(sky_direction);")}},

    {"sobel-not-squared", "sketch", {TEXT(ALL, "dot(weights, squared_gradient)", "sqrt(dot(weights, squared_gradient))")}},
    {"sobel-skips-depth", "sketch", .setting = "depth-weight=0"},
    {"sobel-wraps", "sketch", {SAMPLER("edges:*", "source", wrap[0], GR_WRAP_REPEAT),
                               SAMPLER("edges:*", "source", wrap[1], GR_WRAP_REPEAT)}},
    {0},
};
// clang-format on
