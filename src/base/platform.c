/* Implements files, locks, threads and the clock for Windows and for POSIX. */
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is the system's. */
#endif

#include "base/platform.h"

#include "bosk/pacing.h"

#define AS(type, object) ((type *)(void *)(object).opaque)

/* Converts a count of ticks, so many to the second, to a time. */
static bosk_time time_of_ticks(int64_t ticks, int64_t per_second) {
    return ticks / per_second * BOSK_SECOND + ticks % per_second * BOSK_SECOND / per_second;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <process.h>
#include <stdlib.h>
#include <windows.h>

wchar_t *bosk_widen(const char *text) {
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = count > 0 ? malloc((size_t)count * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    else
        errno = count > 0 ? ENOMEM : EILSEQ;
    return wide;
}

char *bosk_narrow(const wchar_t *text) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = malloc((size_t)size);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

FILE *bosk_open_file(const char *path, const char *mode) {
    wchar_t *wide_path = bosk_widen(path);
    wchar_t *wide_mode = bosk_widen(mode);
    FILE *stream = wide_path && wide_mode ? _wfopen(wide_path, wide_mode) : NULL;
    free(wide_path);
    free(wide_mode);
    return stream;
}

void bosk_lock_init(struct lock *lock) {
    InitializeSRWLock(AS(SRWLOCK, lock->mutex));
}

void bosk_lock_free(struct lock *lock) {
    (void)lock;
}

void bosk_lock(struct lock *lock) {
    AcquireSRWLockExclusive(AS(SRWLOCK, lock->mutex));
}

void bosk_unlock(struct lock *lock) {
    ReleaseSRWLockExclusive(AS(SRWLOCK, lock->mutex));
}

void bosk_condvar_init(struct condvar *condvar) {
    InitializeConditionVariable(AS(CONDITION_VARIABLE, condvar->condition));
}

void bosk_condvar_free(struct condvar *condvar) {
    (void)condvar;
}

void bosk_condvar_wait(struct condvar *condvar, struct lock *lock) {
    SleepConditionVariableSRW(AS(CONDITION_VARIABLE, condvar->condition), AS(SRWLOCK, lock->mutex),
                              INFINITE, 0);
}

void bosk_condvar_broadcast(struct condvar *condvar) {
    WakeAllConditionVariable(AS(CONDITION_VARIABLE, condvar->condition));
}

static unsigned __stdcall enter_thread(void *argument) {
    const struct thread *thread = argument;
    thread->work(thread->argument);
    return 0;
}

bool bosk_thread_start(struct thread *thread) {
    *AS(HANDLE, thread->handle) = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return *AS(HANDLE, thread->handle) != NULL;
}

void bosk_thread_join(struct thread *thread) {
    WaitForSingleObject(*AS(HANDLE, thread->handle), INFINITE);
    CloseHandle(*AS(HANDLE, thread->handle));
}

bosk_time bosk_system_clock(void *user) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    (void)user;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return time_of_ticks(ticks.QuadPart, per_second.QuadPart);
}

#else

#include <pthread.h>
#include <time.h>

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct system_object) &&
                   sizeof(pthread_cond_t) <= sizeof(struct system_object),
               "a system object needs more room");

FILE *bosk_open_file(const char *path, const char *mode) {
    return fopen(path, mode);
}

void bosk_lock_init(struct lock *lock) {
    pthread_mutex_init(AS(pthread_mutex_t, lock->mutex), NULL);
}

void bosk_lock_free(struct lock *lock) {
    pthread_mutex_destroy(AS(pthread_mutex_t, lock->mutex));
}

void bosk_lock(struct lock *lock) {
    pthread_mutex_lock(AS(pthread_mutex_t, lock->mutex));
}

void bosk_unlock(struct lock *lock) {
    pthread_mutex_unlock(AS(pthread_mutex_t, lock->mutex));
}

void bosk_condvar_init(struct condvar *condvar) {
    pthread_cond_init(AS(pthread_cond_t, condvar->condition), NULL);
}

void bosk_condvar_free(struct condvar *condvar) {
    pthread_cond_destroy(AS(pthread_cond_t, condvar->condition));
}

void bosk_condvar_wait(struct condvar *condvar, struct lock *lock) {
    pthread_cond_wait(AS(pthread_cond_t, condvar->condition), AS(pthread_mutex_t, lock->mutex));
}

void bosk_condvar_broadcast(struct condvar *condvar) {
    pthread_cond_broadcast(AS(pthread_cond_t, condvar->condition));
}

static void *enter_thread(void *argument) {
    const struct thread *thread = argument;
    thread->work(thread->argument);
    return NULL;
}

bool bosk_thread_start(struct thread *thread) {
    return pthread_create(AS(pthread_t, thread->handle), NULL, enter_thread, thread) == 0;
}

void bosk_thread_join(struct thread *thread) {
    pthread_join(*AS(pthread_t, thread->handle), NULL);
}

bosk_time bosk_system_clock(void *user) {
    struct timespec now;
    (void)user;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * BOSK_SECOND + time_of_ticks(now.tv_nsec, 1000000000);
}

#endif
