#include "golden/command.h"

int main(int argc, char **argv)
{
    gr_program program = gr_builtin_program();
    return gr_program_main(argc, argv, &program);
}
