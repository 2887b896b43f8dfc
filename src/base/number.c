/* Reads and prints numbers without regard to the locale. */
#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NUMERAL = 400
};

static size_t span(const char *bytes, size_t at, size_t length, const char *allowed) {
    size_t end = at;
    while (end < length && bytes[end] && strchr(allowed, bytes[end]))
        end++;
    return end - at;
}

static const char DIGITS[] = "0123456789";

static size_t scan_hexadecimal(const char *bytes, size_t length, bosk_value *value) {
    size_t count = span(bytes, 2, length, "0123456789abcdefABCDEF");
    if (count == 0 || count > 16)
        return 0;
    char digits[17] = {0};
    memcpy(digits, bytes + 2, count);
    *value = bosk_integer((int64_t)strtoull(digits, NULL, 16));
    return 2 + count;
}

/* Reads "e-12" if it is there, and returns where it ends. */
static size_t scan_exponent(const char *bytes, size_t at, size_t length, long *exponent) {
    if (span(bytes, at, length, "eE") != 1)
        return at;
    size_t first = at + 1 + (span(bytes, at + 1, length, "+-") > 0);
    size_t count = span(bytes, first, length, DIGITS);
    if (count == 0)
        return at;
    for (size_t i = first; i < first + count && *exponent < 100000; i++)
        *exponent = *exponent * 10 + (bytes[i] - '0');
    if (bytes[at + 1] == '-')
        *exponent = -*exponent;
    return first + count;
}

/* In an expression a point after the digits may be an operator, as in 1..x, so only a numeral that
 * `stands_alone` can end in one. */
static size_t scan_decimal(const char *bytes, size_t length, char sign, bool stands_alone,
                           bosk_value *value) {
    size_t whole = 0;
    uint64_t small = 0;
    for (; whole < length && bytes[whole] >= '0' && bytes[whole] <= '9'; whole++)
        small = small * 10 + (uint64_t)(bytes[whole] - '0');
    if (whole > 0 && whole <= 18 &&
        span(bytes, whole, length, ".eE") == 0) { /* Most numerals are short integers. */
        *value = bosk_integer(sign == '-' ? -(int64_t)small : (int64_t)small);
        return whole;
    }
    bool point = whole < length && bytes[whole] == '.';
    size_t fraction = point ? span(bytes, whole + 1, length, DIGITS) : 0;
    if (whole + fraction == 0 || whole + fraction > LONGEST_NUMERAL)
        return 0;
    long exponent = 0;
    size_t end = fraction || stands_alone ? whole + point + fraction : whole;
    end = scan_exponent(bytes, end, length, &exponent);

    /* The decimal point is all that a locale changes, so 1.5 is handed over as 15e-1. */
    char plain[LONGEST_NUMERAL + 32];
    snprintf(plain, sizeof plain, "%c%.*s%.*se%ld", sign, (int)whole, bytes, (int)fraction,
             bytes + whole + point, exponent - (long)fraction);
    errno = 0;
    *value = bosk_integer(strtoll(plain, NULL, 10));
    if (end == whole && errno == 0)
        return end;
    *value = bosk_number(strtod(plain, NULL));
    return isfinite(value->number) ? end : 0;
}

static size_t scan_unsigned(const char *bytes, size_t length, bool stands_alone,
                            bosk_value *value) {
    if (length > 2 && bytes[0] == '0' && (bytes[1] == 'x' || bytes[1] == 'X'))
        return scan_hexadecimal(bytes, length, value);
    return scan_decimal(bytes, length, '+', stands_alone, value);
}

size_t bosk_scan_number(const char *text, bosk_value *value) {
    return scan_unsigned(text, SIZE_MAX, false, value); /* No numeral goes past a NUL. */
}

bool bosk_parse_number(const char *bytes, size_t length, bosk_value *value) {
    size_t at = span(bytes, 0, length, " ");
    size_t taken;
    if (span(bytes, at, length, "+-") == 1) {
        at++;
        taken = scan_decimal(bytes + at, length - at, bytes[at - 1], true, value);
    } else {
        taken = scan_unsigned(bytes + at, length - at, true, value);
    }
    at += taken;
    return taken > 0 && at + span(bytes, at, length, " ") == length;
}

static struct numeral print(double number, int digits, bool fixed) {
    struct numeral numeral;
    snprintf(numeral.bytes, sizeof numeral.bytes, fixed ? "%.*f" : "%.*g", digits, number);
    /* Whatever follows the first digits and is not an exponent is the locale's decimal point. */
    char *point = numeral.bytes + strspn(numeral.bytes, "-0123456789");
    if (isfinite(number) && *point && *point != 'e') {
        const char *fraction = point + strcspn(point, DIGITS);
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return numeral;
}

static double read_back(const struct numeral *numeral) {
    bosk_value value = bosk_null();
    bosk_parse_number(numeral->bytes, strlen(numeral->bytes), &value);
    return value.type == BOSK_NUMBER ? value.number : (double)value.integer;
}

struct numeral bosk_print_number(double number) {
    struct numeral numeral = print(number, 15, false);
    return read_back(&numeral) == number ? numeral : print(number, 17, false);
}

struct numeral bosk_print_float(float number) {
    struct numeral numeral = print(number, 6, false);
    return (float)read_back(&numeral) == number ? numeral : print(number, 9, false);
}

struct numeral bosk_print_fixed(double number) {
    return print(number, 6, fabs(number) < 1e24);
}
