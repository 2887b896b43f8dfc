/* Hashes bytes, strings and values in the same way on every platform. */
#include "base/hash.h"

#include "base/values.h"

uint64_t bosk_mix_bytes(uint64_t hash, const void *bytes, size_t length) {
    const uint8_t *at = bytes;
    hash = mix(hash, length);
    for (; length >= 8; at += 8, length -= 8)
        hash = mix(hash, little_endian(at, 8));
    return mix(hash, little_endian(at, length));
}

uint64_t bosk_mix_string(uint64_t hash, const char *string) {
    return bosk_mix_bytes(hash, string, strlen(string));
}

uint64_t bosk_mix_value(uint64_t hash, const bosk_value *value) {
    hash = mix(hash, value->type);
    if (value->type == BOSK_STRING || is_bound(value))
        return bosk_mix_bytes(hash, value->string, value->length);
    for (uint32_t i = 0; value->type == BOSK_LIST && i < value->length; i++)
        hash = bosk_mix_value(hash, &value->items[i]);
    for (uint32_t axis = 0; value->type == BOSK_VECTOR && axis < 3; axis++)
        hash = mix(hash, bits_of(value->vector[axis]));
    if (value->type == BOSK_NUMBER)
        return mix(hash, bits_of(value->number));
    bool is_whole =
        value->type == BOSK_BOOLEAN || value->type == BOSK_INTEGER || value->type == BOSK_HANDLE;
    return mix(hash, is_whole ? value->handle : 0);
}
