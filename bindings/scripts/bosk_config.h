/* What would otherwise be compiler flags. Each C file of the flat source includes this first. */
#ifndef BOSK_CONFIG_H
#define BOSK_CONFIG_H

/* Fused multiply-adds would make the same run differ between processors. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

/* Without ENABLE_LOCALES, cJSON rejects 1.5 wherever the decimal point is a comma. */
#define ENABLE_LOCALES
#define CJSON_HIDE_SYMBOLS

#define BYTEORDER 1234
#define XML_STATIC
#define XML_DTD 1
#define XML_GE 1
#define XML_NS
#define XML_CONTEXT_BYTES 1024
#if defined(__APPLE__) || defined(__ANDROID__)
#define HAVE_ARC4RANDOM_BUF
#elif !defined(_WIN32)
#define XML_DEV_URANDOM
#endif

#include "bosk_renames.h"

#endif
