#include "given.glsl"

float doubled(float amount)
{
    return 2.0 * amount;
}

void fragment()
{
    vec2 total = vec2(given.x, sqrt(abs(given.x)));
    for (int i = 0; i < int(given.y); i++)
        total.x = doubled(total.x);
    bool large = total.x > 20.0;
    if (large)
        discard;
    result.xy = total;
}
