/* 64-bit hashes that are the same on every platform. Snapshots hold them, so they may not change.
 */
#ifndef BOSK_HASH_H
#define BOSK_HASH_H

#include "base/number.h"

static inline uint64_t mix(uint64_t hash, uint64_t word) {
    hash ^= word;
    return next_random(&hash);
}

/* Reads up to 8 bytes, lowest first. */
static inline uint64_t little_endian(const uint8_t *bytes, size_t length) {
    if (length == 8) /* Compilers make one load of this form. */
        return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
               (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
               (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
    uint64_t word = 0;
    for (size_t i = 0; i < length; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

/* Returns a double's bits. Processors make different NaNs, so every NaN gives the same bits
 * here. */
static inline uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return number == number ? bits : UINT64_C(0x7FF8000000000000);
}

static inline double double_from(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

uint64_t bosk_mix_bytes(uint64_t hash, const void *bytes, size_t length);
uint64_t bosk_mix_string(uint64_t hash, const char *string);
/* Hashes a valid value, or a draft's key or expression. */
uint64_t bosk_mix_value(uint64_t hash, const bosk_value *value);

#endif
