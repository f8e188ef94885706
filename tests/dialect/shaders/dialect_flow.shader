#include "given.glsl"
#define FLOW(name) int name(int x, int y, int n)
#include "flow_cases.glsl"

uniform int shared_number;

#define RUN(index, name) if (which == index) answer = name(numbers.x, numbers.y, shared_number);

void fragment()
{
    ivec2 numbers = floatBitsToInt(given.xy);
    int answer;
    EACH_FLOW(RUN)
    result.x = intBitsToFloat(answer);
}
