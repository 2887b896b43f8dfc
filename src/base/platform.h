/* What Bosk asks of the operating system: files, and threads and a clock if the host wants them. */
#ifndef BOSK_PLATFORM_H
#define BOSK_PLATFORM_H

#include "base/portable.h"

#include <stdio.h>

/* Opens a file as fopen() does. The path is UTF-8 on every system. */
FILE *bosk_open_file(const char *path, const char *mode);

#ifdef _WIN32
/* Each converts between UTF-8 and the UTF-16 of Windows' wide calls. It returns text for free(), or
 * NULL with errno set. */
wchar_t *bosk_widen(const char *text);
char *bosk_narrow(const wchar_t *text);
#endif

/* Room for the system's own objects, so that its headers stay in one file. */
struct system_object {
    _Alignas(16) char opaque[64];
};

struct lock {
    struct system_object mutex;
};

void bosk_lock_init(struct lock *lock);
void bosk_lock_free(struct lock *lock);
void bosk_lock(struct lock *lock);
void bosk_unlock(struct lock *lock);

/* A condition variable. A thread that waits on it may wake without a broadcast. */
struct condvar {
    struct system_object condition;
};

void bosk_condvar_init(struct condvar *condvar);
void bosk_condvar_free(struct condvar *condvar);
void bosk_condvar_wait(struct condvar *condvar, struct lock *lock);
void bosk_condvar_broadcast(struct condvar *condvar);

struct thread {
    struct system_object handle;
    void (*work)(void *argument);
    void *argument;
};

bool bosk_thread_start(struct thread *thread);
void bosk_thread_join(struct thread *thread);

/* PEEK and POKE access a flag that may be read without the lock under which it is written. */
#ifdef __GNUC__
#define PEEK(flag) __atomic_load_n(&(flag), __ATOMIC_RELAXED)
#define POKE(flag, value) __atomic_store_n(&(flag), (value), __ATOMIC_RELAXED)
#else
#define PEEK(flag) (*(volatile bool *)&(flag))
#define POKE(flag, value) (*(volatile bool *)&(flag) = (value))
#endif

#endif
