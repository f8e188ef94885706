/* Runs a page in headless Chromium. */
#ifndef GR_TESTS_BROWSER_H
#define GR_TESTS_BROWSER_H

#include "tests/support/command.h"

/* Loads a page from the test's folder, then runs the body of an async function in it, and gives the text
 * that this returns. Fails the test if any script throws, and skips it if there is no Chromium.
 * With $GOLDRAST_SCREENSHOT set, saves a picture of the page's last state to that PNG file. */
const char *test_in_browser(const char *page, const char *script);

#endif
