/* The page that `bosk view` writes: that of src/cli/page/, with a tree and any trace put in. */
#ifndef BOSK_PAGE_H
#define BOSK_PAGE_H

#include "cli/view/recording.h"

struct page {
    struct run run;
    struct recording recording; /* The recording is zeroed if there is no trace. */
    struct text notice;
};

/* page/embed.cmake makes the template. It is UTF-8 that ends in a NUL. */
extern const unsigned char PAGE_TEMPLATE[];

/* Writes the page. `user` is a struct page. */
void write_page(FILE *stream, const void *user);

#endif
