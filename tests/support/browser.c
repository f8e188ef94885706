#include "tests/support/browser.h"
#include <stdio.h>
#include <unistd.h>

/* Virtual time runs ahead whenever the page is idle, so the timer keeps it waiting for the script. */
static const char driver[] =
    "<script>\n"
    "const testErrors = [], testTimer = setInterval(() => {}, 1);\n"
    "addEventListener('error', event => testErrors.push(event.message));\n"
    "addEventListener('unhandledrejection', event => testErrors.push(event.reason));\n"
    "addEventListener('load', async () => {\n"
    "    const result = await (async () => {\n%s\n})().catch(error => testErrors.push(error.stack));\n"
    "    clearInterval(testTimer);\n"
    "    const text = testErrors.length ? 'threw ' + testErrors.join() : 'gave ' + result;\n"
    "    document.documentElement.dataset.result = encodeURIComponent(text);\n"
    "});\n"
    "</script>\n";

/* Finds the driver's result in the dumped page, and undoes its percent-encoding. */
static const char print_result[] =
    "env printf \"$(sed -n 's/^<html.* data-result=\"\\([^\"]*\\)\".*/\\1/p' dom | sed 's/%/\\\\x/g')\"";

const char *test_in_browser(const char *page, const char *script)
{
    if (test_shell("command -v chromium").status != 0)
        test_skip("pages are tested in Chromium, which is not installed");
    FILE *out = fopen(test_path("driven.html"), "w");
    CHECK(out);
    fputs(test_read(test_path(page), NULL), out);
    fprintf(out, driver, script);
    CHECK(fclose(out) == 0);

    /* Its sandbox refuses to start as root, which is how most CI jobs run. */
    CHECK_RUN(0,
              "rm -rf profile && chromium %s --headless --disable-gpu --disable-quic --no-first-run "
              "--disable-background-networking --disable-component-update --disable-sync "
              "--user-data-dir=profile --window-size=1400,900 --virtual-time-budget=600000 "
              "${GOLDRAST_SCREENSHOT:+--screenshot=\"$GOLDRAST_SCREENSHOT\"} --dump-dom driven.html >dom",
              geteuid() == 0 ? "--no-sandbox" : "");
    const char *result = CHECK_RUN(0, "%s", print_result).out;
    CHECK_THAT(strncmp(result, "gave ", 5) == 0, "the page %s", *result ? result : "did not finish");
    return result + 5;
}
