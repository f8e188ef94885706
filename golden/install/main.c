/* The main function of a program made with goldrast.mk. GR_BACKEND names what it draws on. */
#include "golden/command.h"

#ifndef GR_BACKEND
#define GR_BACKEND gr_rasterizer_backend
#endif

/* NOLINTNEXTLINE(readability-redundant-declaration): the build may name any backend */
extern const gr_backend GR_BACKEND;

/* The program's own sources define this table. It ends in NULL. */
extern const struct gr_technique *const techniques[];

int main(int argc, char **argv)
{
    return gr_program_main(argc, argv, &(gr_program){.techniques = techniques, .backend = &GR_BACKEND});
}
