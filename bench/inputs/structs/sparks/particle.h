#pragma once

#include <stddef.h>
#include <stdint.h>

struct particle {
    uint64_t id;
    float x, y;
    float vx, vy;
    float heat;
    uint32_t colour;
    double born;
    char emitter[24];
};

void move(struct particle *sparks, size_t count);
void cool(struct particle *sparks, size_t count);
