#include "given.glsl"

struct Lamp {
    vec3 color;
    bool lit;
    float gains[2];
    mat2 turn;
};

uniform float never_mentioned;
uniform Lamp lamps[3];
uniform mat4 transform;
uniform sampler2D never_sampled;

const vec2 corners[] = vec2[](vec2(1, 2), vec2(3, 4), vec2(5, 6));

void split(float whole, out float tens, inout vec2 units)
{
    float never_mentioned = floor(whole / 10.0);
    tens = never_mentioned;
    units += whole - 10.0 * tens;
}

float pick(float x) { return 1.0; }
float pick(int x) { return 2.0; }
float pick(vec2 x) { return 3.0; }

void fragment()
{
    int i = int(given.x), j = int(given.y);
    if (which == 0)
        result = vec4(lamps[i].lit ? lamps[i].color.z : -1.0, lamps[i].gains[j], lamps[i].turn[j].y, corners[i][j]);
    if (which == 1)
        result = inverse(transform) * (transform * given);
    if (which == 2)
        result = given * transform;
    if (which == 3) {
        result.wx = vec2(100, 200);
        split(given.x, result.y, result.xw);
        result.z = pick(i) + 10 * pick(given.x) + 100 * pick(ivec2(i));
    }
    if (which == 4) {
        // Discarded neighbours must still take the branch, or the derivative would be wrong.
        if (given.y < 0.0)
            discard;
        float sum = 0.0;
        for (int k = 0; k < i; k++)
            sum += 3.0;
        result.x = dFdx(sum);
    }
}
