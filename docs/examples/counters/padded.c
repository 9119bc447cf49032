#include "layoutbench.h"
typedef struct counter { uint32_t value, unused[15]; } counter;
#include "counters/play.h"

LB_BACKEND = {sizeof(lb_backend), "padded", "a cache line for each counter", 100, FUNCTIONS};
