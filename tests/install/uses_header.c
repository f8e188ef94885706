/* Compiled as both C and C++ against the installed header and library. */
#include <goldrast.h>

int main(void)
{
    gr_error err;
    gr_context *ctx = gr_context_create(NULL, &err);
    int threads = ctx ? gr_context_threads(ctx) : 0;
    gr_context_destroy(ctx);
    return threads > 0 ? 0 : 1;
}
