#include "layoutbench.h"
typedef struct counter { uint32_t value; } counter;
#include "counters/play.h"

LB_BACKEND = {sizeof(lb_backend), "packed", "16 counters in a cache line", 100, FUNCTIONS,
              .builds_on = "padded", .change = "drops the padding"};
