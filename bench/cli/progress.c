#include "progress.h"

#include <inttypes.h>

#include "cli.h"
#include "support/clock.h"

enum { BAR_WIDTH = 20, FIRST_PIECE = 32 };
static const double QUIET_SECONDS = 1, REDRAW_SECONDS = 0.1;

progress progress_start(bool enabled, const char *name, const char *unit, uint64_t total) {
    if (!enabled) return (progress){.piece = UINT64_MAX};
    double now = lb_seconds_now();
    return (progress){true, false, name, unit, total, FIRST_PIECE, now, now, now};
}

void progress_update(progress *bar, uint64_t done) {
    if (!bar->enabled) return;
    double now = lb_seconds_now(), taken = now - bar->updated;
    bar->updated = now;
    if (taken < REDRAW_SECONDS / 2 && bar->piece < bar->total) bar->piece *= 2;
    if (taken > REDRAW_SECONDS * 4 && bar->piece > 1) bar->piece /= 2;
    if (now - bar->started < QUIET_SECONDS || now - bar->drawn < REDRAW_SECONDS) return;

    int percent = (int)(100 * done / LB_MAX(bar->total, 1)), filled = percent * BAR_WIDTH / 100;
    fprintf(stderr, "\r%s [%.*s%*s] %3d%%  %s %" PRIu64 "  %.0f s\033[K", bar->name, filled,
            "####################", BAR_WIDTH - filled, "", percent, bar->unit, done,
            now - bar->started);
    bar->drawn = now;
    bar->shown = true;
}

void progress_clear(progress *bar) {
    if (bar->shown) fputs("\r\033[K", stderr);
    bar->shown = false;
}
