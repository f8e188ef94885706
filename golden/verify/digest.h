/* Rendering a case to a manifest entry, and saying how two entries differ. */
#ifndef GR_GOLDEN_DIGEST_H
#define GR_GOLDEN_DIGEST_H

#include "golden/verify/manifest.h"

/* Runs the case and hashes its targets; with each_pass, also what each pass leaves, which is slower.
 * final, unless NULL, gets that target. Free it and the entry whatever the result. */
bool gr_digest_case(gr_call *call, gr_manifest_entry *entry, gr_image *final, const gr_loaded_case *loaded,
                    bool each_pass);

bool gr_same_targets(const gr_manifest_entry *a, const gr_manifest_entry *b);

/* Prints the first bake or pass that changed, and on a second line the targets. actual needs its passes. */
void gr_print_change(FILE *out, const gr_loaded_case *loaded, const gr_manifest_entry *actual,
                     const gr_manifest_entry *golden);

#endif
