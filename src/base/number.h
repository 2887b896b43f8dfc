/* Numbers to and from text, the same in every locale. */
#ifndef BOSK_NUMBER_H
#define BOSK_NUMBER_H

#include "base/portable.h"
#include "bosk/value.h"

/* Reads a decimal or 0x numeral from the start of the text, as an integer if it is written as one
 * and fits. Returns how many bytes it took, or 0 if there is no finite number there. */
size_t bosk_scan_number(const char *text, bosk_value *value);

/* Reads a text that is one numeral, which may have a sign and spaces around it. It may start or
 * end with its decimal point. */
bool bosk_parse_number(const char *bytes, size_t length, bosk_value *value);

struct numeral {
    char bytes[40];
};

/* Each prints few digits, but enough to read back as the same double or float. */
struct numeral bosk_print_number(double number);
struct numeral bosk_print_float(float number);

/* Prints a number with six decimals, unless it is huge. */
struct numeral bosk_print_fixed(double number);

/* Returns true if a double is whole and small enough that it cannot be a rounded neighbour. */
static inline bool is_exact_integer(double number) {
    return number > -0x1p53 && number < 0x1p53 && number == (double)(int64_t)number;
}

/* Steps a seeded generator (SplitMix64) and returns 64 random bits. */
static inline uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Returns a random number from 0 up to but not including 1. */
static inline double next_fraction(uint64_t *state) {
    return (double)(next_random(state) >> 11) * 0x1p-53;
}

#endif
