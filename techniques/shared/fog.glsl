// Direct3D 9's fog formulas.

const int FOG_EXP = 0;
const int FOG_EXP2 = 1;
const int FOG_LINEAR = 2;

struct Fog {
    vec3 color;
    float density;
    float start;
    float end;
};

uniform Fog fog;
option int fog_formula;
option bool fog_planar; // measure view depth, not distance along the ray

// The share of its own colour that a view-space point keeps.
float fog_factor(vec3 p)
{
    float x = fog_planar ? -p.z : length(p);
    float optical_depth = fog.density * x;
    float F;
    if (fog_formula == FOG_EXP)
        F = exp(-optical_depth);
    else if (fog_formula == FOG_EXP2)
        F = exp(-(optical_depth * optical_depth));
    else
        F = saturate((fog.end - x) / (fog.end - fog.start));
    return F;
}
