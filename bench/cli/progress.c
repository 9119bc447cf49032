#include "progress.h"

#include <inttypes.h>

#include "cli.h"
#include "support/clock.h"

enum { BAR_WIDTH = 20, FIRST_PIECE = 32 };
static const char FULL_BAR[BAR_WIDTH + 1] = "####################";
static const char ERASE_REST_OF_LINE[] = "\033[K";
static const double QUIET_SECONDS = 1; /* a shorter solve shows no bar */
static const double REDRAW_SECONDS = 0.1;

progress progress_start(bool enabled, const char *name, const char *unit, uint64_t total) {
    if (!enabled) return (progress){.piece = UINT64_MAX};
    double now = lb_seconds_now();
    return (progress){
        .enabled = true,
        .name = name,
        .unit = unit,
        .total = total,
        .piece = FIRST_PIECE,
        .started = now,
        .updated = now,
        .drawn = now,
    };
}

/* A piece should take about as long as the wait between two redraws. */
static void resize_piece(progress *bar, double seconds_taken) {
    bool too_short = seconds_taken < REDRAW_SECONDS / 2;
    bool too_long = seconds_taken > REDRAW_SECONDS * 4;
    if (too_short && bar->piece < bar->total) bar->piece *= 2;
    if (too_long && bar->piece > 1) bar->piece /= 2;
}

static void draw(progress *bar, uint64_t done, double now) {
    int percent = (int)(100 * done / LB_MAX(bar->total, 1));
    int filled = percent * BAR_WIDTH / 100;
    fprintf(stderr, "\r%s [%-*.*s] %3d%%  %s %" PRIu64 "  %.0f s%s", bar->name, BAR_WIDTH, filled,
            FULL_BAR, percent, bar->unit, done, now - bar->started, ERASE_REST_OF_LINE);
    bar->drawn = now;
    bar->shown = true;
}

void progress_update(progress *bar, uint64_t done) {
    if (!bar->enabled) return;
    double now = lb_seconds_now();
    resize_piece(bar, now - bar->updated);
    bar->updated = now;

    if (now - bar->started < QUIET_SECONDS) return;
    if (now - bar->drawn >= REDRAW_SECONDS) draw(bar, done, now);
}

void progress_clear(progress *bar) {
    if (bar->shown) fprintf(stderr, "\r%s", ERASE_REST_OF_LINE);
    bar->shown = false;
}
