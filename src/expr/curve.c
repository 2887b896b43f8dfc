/* Reads and checks the points of a curve. */
#include "expr/curve.h"

#include "base/values.h"

#include <math.h>

/* The difference of two such numbers cannot overflow. */
static bool is_coordinate(const bosk_value *value) {
    return value->type == BOSK_INTEGER ||
           (value->type == BOSK_NUMBER && fabs(value->number) <= 1e300);
}

const char *bosk_read_curve(const bosk_value *list, struct curve *curve) {
    if (list->type != BOSK_LIST || list->length < 2 || list->length > MOST_CURVE_POINTS)
        return "a curve is a list of 2 to 32 points, such as [[0, 1], [1, 0]]";
    curve->count = list->length;
    for (uint32_t i = 0; i < list->length; i++) {
        const bosk_value *pair = &list->items[i];
        if (pair->type != BOSK_LIST || pair->length != 2 || !is_coordinate(&pair->items[0]) ||
            !is_coordinate(&pair->items[1]))
            return "each point of a curve is a list of two finite numbers, such as [0.5, 1]";
        struct curve_point *point = &curve->points[i];
        *point = (struct curve_point){as_double(&pair->items[0]), as_double(&pair->items[1])};
        if (i == 0)
            continue;
        struct curve_point *before = point - 1;
        if (point->x < before->x)
            return "the curve's points are out of order: each x must be at least the one before";
        const double slope =
            point->x > before->x ? (point->y - before->y) / (point->x - before->x) : 0;
        before->slope = isfinite(slope) ? slope : 0;
    }
    return NULL;
}

bool bosk_follow_curve(const bosk_value *points, double *numbers, size_t count) {
    struct curve curve;
    if (bosk_read_curve(points, &curve))
        return false;
    for (size_t i = 0; i < count; i++)
        numbers[i] = curve_at(&curve, numbers[i]);
    return true;
}
