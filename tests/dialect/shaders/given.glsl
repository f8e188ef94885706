// The interface that tests/dialect/invoke.h drives. `which` picks a case.
uniform int which;
flat varying vec4 given;
out vec4 result;

void vertex()
{
    given = vec4(0.0);
    gl_Position = vec4(0.0);
}
