/* The half of the virtual Pi that is preloaded into the program (64-bit Linux, glibc).
 *
 * paths.c sends the Pi's paths into the folder $VIRTUAL_PI. There each device is a Unix socket,
 * and devices.c turns the calls on it into requests that server.py answers.
 */
#pragma once
#undef _FORTIFY_SOURCE /* it would define inline versions of the functions replaced here */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

_Static_assert(sizeof(long) == 8, "the virtual Pi needs a 64-bit system");

/* The C library's own version of a function that is replaced here. */
#define REAL(function)                                 \
    ({                                                 \
        static __typeof__(&function) real;             \
        if (!real) real = dlsym(RTLD_NEXT, #function); \
        real;                                          \
    })

/* The optional last argument of open() or ioctl(). */
#define LAST_ARGUMENT(type, previous)    \
    ({                                   \
        va_list rest;                    \
        va_start(rest, previous);        \
        type value = va_arg(rest, type); \
        va_end(rest);                    \
        value;                           \
    })

/* Another name that glibc has for a call. */
#define ALIAS(name, function) __asm__(".globl " #name "\n.set " #name ", " #function)

#define MAX_ROOT 80 /* leaves room for a device's name in a socket's address */
extern __attribute__((visibility("hidden"))) char pi_root[MAX_ROOT];

static inline int fail(int code) {
    errno = code;
    return -1;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}
