#include "rasterizer/shading/tracer.h"
#include "tests/dialect/invoke.h"
#include <stdio.h>

#define FLOW(name) static int name(int x, int y, int n)
#include "tests/dialect/shaders/flow_cases.glsl"

GR_SHADER(dialect_flow);
GR_SHADER(dialect_traced);

TEST(control_flow_gives_each_lane_what_c_gives)
{
#define ENTRY(index, name) {#name, name},
    static const struct {
        const char *name;
        int (*in_c)(int x, int y, int n);
    } cases[] = {EACH_FLOW(ENTRY)};
    static invocation call = {&gr_shader_dialect_flow};
    static int32_t uniforms[2];
    call.uniforms = uniforms;
    /* Neighbours first differ a little, and then at random. */
    uint64_t seed = 1;
    for (int i = 0; i < FRAGMENTS; i++) {
        int pair = i < 256 ? i : (int)(test_random(&seed) % 256);
        call.given[i][0].i = pair % 16;
        call.given[i][1].i = pair / 16;
        call.helper[i] = i >= 768 && test_random(&seed) % 4;
    }
    for (int which = 0; which < (int)(sizeof cases / sizeof *cases); which++) {
        for (int n = 0; n < 16; n++) {
            uniforms[0] = which;
            uniforms[1] = n;
            invoke(&call);
            for (int i = 0; i < FRAGMENTS; i++) {
                int x = call.given[i][0].i, y = call.given[i][1].i, expected = cases[which].in_c(x, y, n);
                CHECK_THAT(call.helper[i] || call.result[i][0].i == expected, "%s(%d, %d, %d) is %d, not %d",
                           cases[which].name, x, y, n, call.result[i][0].i, expected);
            }
        }
    }
}

typedef struct transcript {
    gr_tracer tracer;
    int lane;
    char lines[1000];
} transcript;

static void transcribe(gr_tracer *tracer, const gr_trace_site *site, unsigned lanes,
                       const uint32_t (*values)[GR_TRACE_LANES])
{
    transcript *t = (transcript *)tracer;
    if (!(lanes >> t->lane & 1))
        return;
    CHECK_EQ(tracer->vector, 2);
    CHECK_CONTAINS(site->file, "dialect_traced.shader");
    word first = {.u = values ? values[0][t->lane] : 0};
    size_t used = strlen(t->lines);
    snprintf(t->lines + used, sizeof t->lines - used, "%d %s %s[%d]=%g, ", site->line, site->function,
             site->name, site->rows, site->scalar == GR_SCALAR_FLOAT ? (double)first.f : first.i);
}

static void check_transcript(int lane, const char *expected)
{
    static invocation call = {&gr_shader_dialect_traced};
    static transcript t;
    t = (transcript){{transcribe}, lane};
    call.tracer = &t.tracer;
    for (int i = 0; i < FRAGMENTS; i++) {
        call.helper[i] = i / 4 != 2;
        call.given[i][0].f = 9;
        call.given[i][1].f = (float)(i % 4);
    }
    invoke(&call);
    CHECK_THAT(strcmp(t.lines, expected) == 0, "lane %d reported: %s", lane, t.lines);
}

TEST(a_tracer_hears_each_assignment_that_a_lane_reaches_in_order)
{
    check_transcript(
        0, "10 fragment total[2]=9, 11 fragment i[1]=0, 13 fragment large[1]=0, 16 fragment result[4]=9, ");
    check_transcript(
        2, "10 fragment total[2]=9, 11 fragment i[1]=0, "
           "3 doubled amount[1]=9, 5 doubled return[1]=18, 12 fragment total[2]=18, 11 fragment i[1]=1, "
           "3 doubled amount[1]=18, 5 doubled return[1]=36, 12 fragment total[2]=36, 11 fragment i[1]=2, "
           "13 fragment large[1]=1, 15 fragment discard[0]=0, ");
}
