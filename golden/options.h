/* From the command line to a gr_call. */
#ifndef GR_GOLDEN_OPTIONS_H
#define GR_GOLDEN_OPTIONS_H

#include "golden/command.h"

/* argv[0] is the subcommand. Fills the call's operands and given options, which the caller frees. */
bool gr_parse_arguments(gr_call *call, int argc, char **argv);

/* Prints a line for each option that the call's subcommand takes. */
void gr_print_options(const gr_call *call);

bool gr_option_alters_case(const gr_option *option);

#endif
