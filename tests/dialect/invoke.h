/* Running a fragment shader directly, on chosen values of its `varying vec4 given`. */
#ifndef GR_TESTS_DIALECT_INVOKE_H
#define GR_TESTS_DIALECT_INVOKE_H

#include "rasterizer/lanes/isa.h"
#include "tests/support/test.h"

enum { FRAGMENTS = 1024 };

typedef union word {
    float f;
    int32_t i;
    uint32_t u;
} word;

/* Every four fragments are a quad. */
typedef struct invocation {
    const gr_shader *shader;
    const void *uniforms;
    struct gr_tracer *tracer;
    word given[FRAGMENTS][4];
    bool helper[FRAGMENTS];

    word result[FRAGMENTS][4]; /* 0 for a fragment that is not live */
    bool live[FRAGMENTS];
} invocation;

typedef void invoker(invocation *call, int variant);
extern invoker GR_VARIANTS(, gr_test_invoke);

/* Runs every variant that this machine can, and checks that they agree in every bit. */
static inline void invoke(invocation *call)
{
    static invoker *const invokers[] = {GR_VARIANTS(, gr_test_invoke)};
    static invocation other;
    invokers[GR_VARIANT_TRACE](call, GR_VARIANT_TRACE);
    for (int isa = 0; isa <= (int)gr_context_isa(test_context()); isa++) {
        other = *call;
        invokers[isa](&other, isa);
        for (int i = 0; i < FRAGMENTS; i++)
            for (int k = 0; k < 4; k++)
                CHECK_THAT(other.live[i] == call->live[i] && other.result[i][k].u == call->result[i][k].u,
                           "%s and the traced variant differ in channel %d of fragment %d",
                           gr_isa_name((gr_isa)isa), k, i);
    }
}

#endif
