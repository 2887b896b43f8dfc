#include "game.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static struct termios as_found;
static volatile sig_atomic_t is_told_to_quit;

static void close_terminal(void) {
    fputs("\033[?7h\033[?25h\033[?1049l", stdout);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &as_found);
}

static void quit(int number) {
    (void)number;
    is_told_to_quit = 1;
}

bool open_terminal(void) {
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &as_found) != 0)
        return false;
    struct termios raw = as_found;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    raw.c_cc[VSUSP] = _POSIX_VDISABLE; /* The shell would be left with our settings. */
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    atexit(close_terminal);
    signal(SIGINT, quit);
    signal(SIGTERM, quit);
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    /* The other screen, with no cursor, and with long lines cut off. */
    fputs("\033[?1049h\033[?25l\033[?7l", stdout);
    return true;
}

int await_key(void) {
    unsigned char key = 0;
    fflush(stdout);
    nanosleep(&(struct timespec){.tv_nsec = 1000000000 / FRAMES_PER_SECOND}, NULL);
    if (is_told_to_quit)
        return 'q';
    return read(STDIN_FILENO, &key, 1) == 1 ? key : 0;
}
