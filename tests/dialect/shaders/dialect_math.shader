#include "given.glsl"

void fragment()
{
    float x = given.x, y = given.y;
    int i = floatBitsToInt(x), j = floatBitsToInt(y);
    if (which == 0)
        result = vec4(exp2(x), log2(x), pow(x, y), inversesqrt(x));
    if (which == 1)
        result = vec4(sin(x), cos(x), atan(x, y), acos(x));
    if (which == 2)
        result = vec4(min(x, y), max(x, y), saturate(x), round(x));
    if (which == 3)
        result = vec4(intBitsToFloat(ivec2(int(x), uint(x))), float(uint(i)), x);
    if (which == 4)
        result = intBitsToFloat(ivec4(i / j, i % j, i << j, i >> j));
    if (which == 5)
        result = vec4(x * y, x * 0.0, dFdx(x), dFdy(x));
    if (which == 6) {
        while (x > 0.0)
            result.x += 1.0;
    }
}
