/* The few things that compilers spell differently. */
#ifndef BOSK_PORTABLE_H
#define BOSK_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __GNUC__
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* LOAD_NOW keeps the compiler from putting off the load of a variable until it is known to be
 * needed. */
#define LOAD_NOW(variable) __asm__("" : "+r"(variable))
/* Without the second statement GCC drops calls to a function that does nothing else. */
#define PREFETCH(address) \
    do { \
        __builtin_prefetch(address); \
        __asm__ volatile(""); \
    } while (0)
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

static inline uint32_t lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}
#else
#include <intrin.h>
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define LOAD_NOW(variable) (void)(variable)
#define PREFETCH(address) (void)(address)
#define NOINLINE __declspec(noinline)
#define ALWAYS_INLINE __forceinline
#define PRINTF(format_at, values_at)

static inline uint32_t lowest_bit(uint64_t bits) {
    unsigned long index;
    if (_BitScanForward(&index, (uint32_t)bits)) /* 32-bit targets have no wider form. */
        return index;
    _BitScanForward(&index, (uint32_t)(bits >> 32));
    return index + 32;
}
#endif

/* Compilers know this pattern, and use one instruction where the target is sure to have it. */
static inline uint32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

#endif
