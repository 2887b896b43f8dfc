/* Piecewise linear curves. They use only + - * and /, so every platform gets the same bits. */
#ifndef BOSK_EXPR_CURVE_H
#define BOSK_EXPR_CURVE_H

#include "bosk/value.h"

#include <stddef.h>

enum {
    MOST_CURVE_POINTS = 32
};

struct curve_point {
    double x, y;
    double slope; /* The slope of the line to the next point. */
};

struct curve {
    uint32_t count;
    struct curve_point points[MOST_CURVE_POINTS];
};

/* Reads a list of [x, y] pairs. Returns what is wrong with it, or NULL. */
const char *bosk_read_curve(const bosk_value *list, struct curve *curve);

/* Replaces each number by the height there of the curve of these points, unless those are wrong. */
bool bosk_follow_curve(const bosk_value *points, double *numbers, size_t count);

/* The curve is level beyond its ends. Where two points have the same x, the later one holds. */
static inline double curve_at(const struct curve *curve, double x) {
    const struct curve_point *point = curve->points;
    if (x < point->x)
        return point->y;
    if (!(x < point[curve->count - 1].x))
        return point[curve->count - 1].y;
    while (x >= point[1].x)
        point++;
    return point->y + (x - point->x) * point->slope;
}

#endif
