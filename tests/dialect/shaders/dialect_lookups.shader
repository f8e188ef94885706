// Lookups in each kind of control flow. `numbers` is as large as the target.
uniform sampler2D numbers;
uniform int which, taps;
out vec4 result;

void vertex()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

int number_at(sampler2D table, ivec2 texel)
{
    return int(texelFetch(table, texel, 0).x);
}

void fragment()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy), size = textureSize(numbers, 0);
    int own = number_at(numbers, pixel), sum = 0;
    if (which == 0)
        sum = number_at(numbers, pixel + ivec2(1, -2)) + 100 * number_at(numbers, ivec2(taps, 3));
    if (which == 1) {
        for (int i = 0; i < taps; i++) {
            if (i == 2)
                continue;
            sum += i * int(textureLod(numbers, (gl_FragCoord.xy + vec2(i, 0)) / vec2(size), 0.0).x);
        }
    }
    if (which == 2) {
        for (int link = own; link > 3 && sum < 500; pixel.x = link) {
            link = number_at(numbers, pixel.yx);
            if (link == 7)
                discard;
            if (link % 2 == 1)
                sum += number_at(numbers, ivec2(link, own));
            sum++;
        }
    }
    result = vec4(sum, own, 0.0, 1.0);
}
