/* The code of both back ends. Define the type `counter` first. */
typedef struct state {
    lb_allocator *memory;
    uint64_t bytes, count, step;
    counter counters[];
} state;

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)options;
    return sizeof(state) + input->count * sizeof(counter);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **made) {
    state *self = *made = memory->allocate(memory, estimate(input, options));
    if (!self) return LB_NO_MEMORY;
    *self = (state){memory, estimate(input, options), input->count, 0};
    for (size_t i = 0; i < input->count; i++) self->counters[i].value = input->numbers[i];
    return LB_OK;
}

static lb_status advance(void *made, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    for (state *self = made; steps > 0; steps--, self->step++)
        for (counter *each = self->counters; each < self->counters + self->count; each++)
            each->value = 5 * each->value + 1;
    return LB_OK;
}

static lb_answer result(const void *made) {
    const state *self = made;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->count; i++) sum += self->counters[i].value;
    return (lb_answer){self->step, sum};
}

static void destroy(void *made) {
    state *self = made;
    self->memory->release(self->memory, self, self->bytes);
}

#define FUNCTIONS .estimate = estimate, .create = create, .advance = advance, .result = result, \
                  .destroy = destroy
