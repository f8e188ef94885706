/* goldrast against llvmpipe. */
#include "tests/bench/driver/modes.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_CONTESTANTS = 5 }; /* goldrast, and two Mesas with two forms of GLSL each */

/* This only shows that both did the same work; `goldrast check` judges whether a driver is right.
 * Edges, depth ties and mip choices may differ, so a few texels may be far off. */
enum { CLOSE_CODES = 8 };
#define MAX_FAR_PERCENT 2.0

typedef struct race {
    contestant all[MAX_CONTESTANTS]; /* goldrast comes first */
    int count;
    double far_percent; /* of the peer whose image is furthest from goldrast's */
} race;

contestant bench_goldrast(const bench_plan *plan, const char *name)
{
    contestant c = {.program = plan->program, .job = plan->job};
    snprintf(c.job.name, sizeof c.job.name, "%s", name);
    return c;
}

static void enter(race *r, contestant c)
{
    contestant_start(&c);
    if (c.reply.declined)
        contestant_stop(&c);
    else
        r->all[r->count++] = c;
}

static double far_percent(const uint8_t *a, const uint8_t *b, size_t texels)
{
    size_t far = 0;
    for (size_t i = 0; i < texels; i++) {
        bool is_far = false;
        for (size_t k = 4 * i; k < 4 * i + 4; k++)
            is_far |= abs(a[k] - b[k]) > CLOSE_CODES;
        far += is_far;
    }
    return 100 * (double)far / (double)texels;
}

static void compare_images(race *r)
{
    uint8_t *ours = contestant_image(&r->all[0]);
    size_t texels = (size_t)r->all[0].reply.width * (size_t)r->all[0].reply.height;
    for (int i = 1; i < r->count; i++) {
        uint8_t *theirs = contestant_image(&r->all[i]);
        r->far_percent = fmax(r->far_percent, far_percent(ours, theirs, texels));
        free(theirs);
    }
    free(ours);
}

static void start_race(race *r, const bench_plan *plan, const char *name)
{
    contestant c = bench_goldrast(plan, name);
    enter(r, c);
    c.peer = true;
    int mesa_count = plan->alone ? 0 : plan->mesa_prefix ? 2 : 1;
    for (int i = 0; i < 2 * mesa_count; i++) {
        c.mesa_prefix = i < 2 ? NULL : plan->mesa_prefix;
        c.job.tuned = i % 2;
        enter(r, c);
    }
    compare_images(r);
}

static void stop_race(race *r)
{
    for (int i = 0; i < r->count; i++)
        contestant_stop(&r->all[i]);
}

static void race_frames(race *r, int rounds)
{
    bench_time_frames(r->all, r->count, rounds);
    stop_race(r);
}

/* Starting the race has filled the peers' shader caches. */
static void race_starts(race *r, int rounds)
{
    stop_race(r);
    bench_time_starts(r->all, r->count, rounds);
}

static void print_heading(const race *r, const bench_plan *plan)
{
    for (int i = 0; i < r->count; i++)
        if (!r->all[i].job.tuned)
            printf("%s\n", r->all[i].reply.renderer);
    printf("%dx%d, %d threads, medians of %d rounds, in %sms\n\n%-26s %9s", plan->job.width, plan->job.height,
           plan->job.threads, plan->rounds, plan->job.cpu_time ? "CPU " : "", "workload", "goldrast");
    if (r->count > 1)
        printf(" %9s %8s %8s  %s", "llvmpipe", "speedup", "differs", "fastest peer");
    printf("\n");
}

/* Returns the speedup over the fastest peer. */
static double print_row(race *r)
{
    double ours = contestant_median_ms(&r->all[0]);
    printf("%-26s %9.2f", r->all[0].job.name, ours);
    if (r->count == 1) {
        printf("\n");
        return 1;
    }
    contestant *best = &r->all[1];
    for (int i = 2; i < r->count; i++)
        if (contestant_median_ms(&r->all[i]) < contestant_median_ms(best))
            best = &r->all[i];
    double theirs = contestant_median_ms(best);
    const char *version = strstr(best->reply.renderer, "Mesa ");
    printf(" %9.2f %7.2fx %7.2f%%  %s%s\n", theirs, theirs / ours, r->far_percent,
           version ? version : best->reply.renderer, best->job.tuned ? ", textureLod" : "");
    return theirs / ours;
}

static gr_exit run_races(const bench_plan *plan, void (*run)(race *, int rounds))
{
    double log_sum = 0, least = HUGE_VAL;
    int unlike = 0;
    for (int i = 0; i < plan->cases.count; i++) {
        race r = {0};
        start_race(&r, plan, plan->cases.at[i].name);
        if (i == 0)
            print_heading(&r, plan);
        run(&r, plan->rounds);
        double speedup = print_row(&r);
        log_sum += log(speedup);
        least = fmin(least, speedup);
        unlike += r.far_percent > MAX_FAR_PERCENT;
    }
    if (unlike > 0) {
        printf("\nno result: in %d workloads, over %g%% of a peer's texels differ by more than %d codes\n",
               unlike, MAX_FAR_PERCENT, CLOSE_CODES);
        return GR_EXIT_MISMATCH;
    }
    if (!plan->alone)
        printf("\nspeedup over llvmpipe: geomean %.2f min %.2f\n", exp(log_sum / plan->cases.count), least);
    return GR_EXIT_OK;
}

gr_exit bench_speed(const bench_plan *plan)
{
    return run_races(plan, race_frames);
}

gr_exit bench_startup(const bench_plan *plan)
{
    return run_races(plan, race_starts);
}
