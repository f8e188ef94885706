// The programs `derivatives`, `arithmetic` and `functions`.
#include "source.glsl"

option int variant;

// What rounding took from sum, which is a + b.
float sum_error(float a, float b, float sum)
{
    float b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

// The dialect has no fma. This one is exact unless a step overflows or underflows (Boldo and Melquiond, 2008).
float fused(float a, float b, float c)
{
    float a_high = intBitsToFloat(floatBitsToInt(a) & -4096), a_low = a - a_high;
    float b_high = intBitsToFloat(floatBitsToInt(b) & -4096), b_low = b - b_high;
    float product = a * b;
    float product_error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    float sum = product + c;
    float carry = sum_error(product, c, sum);
    float rest = carry + product_error;
    float lost = sum_error(carry, product_error, rest);
    int odd = floatBitsToInt(rest);
    if (lost != 0.0)
        odd = ((lost < 0.0) == (rest < 0.0) ? odd : odd - 1) | 1;
    return isnan(lost) || rest == 0.0 ? sum : sum + intBitsToFloat(odd);
}

void fragment()
{
    vec4 s = own_texel();
    if (variant == 0)
        color = vec4(dFdx(s.x), dFdy(s.x), dFdx(s.x), dFdy(s.x));
    else if (variant == 1)
        color = vec4(s.x + s.y, s.x * s.y, fused(s.x, s.y, s.z), s.x / s.y);
    else
        color = vec4(sqrt(s.x), inversesqrt(s.x), log2(s.x), exp2(s.y));
}
