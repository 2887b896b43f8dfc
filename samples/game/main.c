#include "game.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    SQUAD = 2,
    REWINDS = 10 /* Seconds that can be taken back. */
};

static struct game game;

struct tree_file {
    const char *name;
    char path[4096];
    bosk_blueprint blueprint;
    uint64_t stamp; /* It changes when any file that the blueprint was made from does. */
};

static struct tree_file thief_file = {"thief.json"};
static struct tree_file guard_file = {"guard.json"};

static bosk_snapshot *saved;
static bosk_checkpoint *checkpoints[REWINDS]; /* A ring, with one for each second. */
static unsigned seconds_kept, newest;

static void tell(const char *format, ...) {
    char *line = game.news[NEWS_LINES - 1];
    memmove(game.news[0], game.news[1], sizeof game.news - sizeof game.news[0]);
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof game.news[0], format, values);
    va_end(values);
    if (!game.is_live)
        print_news(&game);
}

static void hear_message(void *user, const bosk_message *message) {
    (void)user;
    tell("%s", message->text);
}

/* Tells of what was done, or of why it was not. A fault has been told of already. */
static bool check(bosk_status status, const char *news) {
    bool is_done = status == BOSK_OK || status == BOSK_FAULT;
    if (!is_done || news)
        tell("%s", is_done ? news : bosk_last_error(game.forest));
    return is_done;
}

/* Guards */

static bosk_value random_place(void) {
    static uint32_t dice = 8;
    struct place place;
    do {
        dice = dice * 1664525 + 1013904223;
        place = (struct place){(int)(dice >> 8) % WIDTH, (int)(dice >> 20) % HEIGHT};
    } while (is_wall(place) || (place.x < 10 && place.y > 11)); /* That is the thief's corner. */
    return bosk_vector((float)place.x, (float)place.y, 0);
}

/* A squad shares a board, and so hears its members' alarms. */
static bool add_guards(int count) {
    bosk_tree_def def = {.user = &game};
    for (int i = 0; i < count; i++) {
        const bosk_value corners[] = {random_place(), random_place(), random_place()};
        const bosk_value route = bosk_list(corners, 3);
        bosk_tree guard;
        if ((i % SQUAD == 0 && !check(bosk_board_create(game.forest, &def.board), NULL)) ||
            !check(bosk_spawn(game.forest, guard_file.blueprint, &def, &guard), NULL) ||
            !check(bosk_set_named(game.forest, guard, "at", &corners[2]), NULL) ||
            !check(bosk_set_named(game.forest, guard, "route", &route), NULL))
            return false;
    }
    return true;
}

/* Time */

static void keep_checkpoint(void) {
    newest = (newest + 1) % REWINDS;
    seconds_kept += seconds_kept < REWINDS;
    check(bosk_checkpoint_save(checkpoints[newest]), NULL);
}

static void run_frame(void) {
    bosk_forest_info info;
    check(bosk_update(game.forest, 1.0 / FRAMES_PER_SECOND), NULL);
    bosk_inspect_forest(game.forest, &info);
    if (info.frame % FRAMES_PER_SECOND == 0)
        keep_checkpoint();
}

static void rewind_a_second(void) {
    if (seconds_kept == 0) {
        tell("There is nothing to rewind to.");
    } else if (check(bosk_roll_back(checkpoints[newest]), "Rewound.")) {
        newest = (newest + REWINDS - 1) % REWINDS;
        seconds_kept--;
    }
}

/* A real game would write the bytes to a file, and open them when it is next run. */
static void save(void) {
    uint32_t size;
    if (!check(bosk_save(game.forest, BOSK_ALL_TREES), NULL))
        return;
    const void *bytes = bosk_saved_bytes(game.forest, &size);
    bosk_snapshot_close(saved);
    if (!check(bosk_snapshot_open(game.forest, bytes, size, &saved), NULL))
        return;
    for (uint32_t i = 0; i < saved->tree_count; i++)
        saved->trees[i].user = &game; /* A snapshot holds no pointers. */
    tell("Saved, in %u bytes.", size);
}

static void load(void) {
    if (!saved)
        tell("Nothing has been saved.");
    else if (check(bosk_restore(saved), "Loaded."))
        seconds_kept = 0;
}

/* Files */

static bool has_changed(struct tree_file *file) {
    const uint64_t before = file->stamp;
    const char *path;
    struct stat status;
    file->stamp = 0;
    for (uint32_t i = 0; (path = bosk_blueprint_file(game.forest, file->blueprint, i)); i++)
        if (stat(path, &status) == 0)
            file->stamp =
                file->stamp * 31 + ((uint64_t)status.st_mtime << 24) + (uint64_t)status.st_size;
    return file->stamp != before;
}

static void reload_if_edited(struct tree_file *file) {
    if (has_changed(file) &&
        check(bosk_reload_file(game.forest, file->path, NULL, file->blueprint), NULL)) {
        tell("Reloaded %s.", file->name);
        seconds_kept = 0; /* A checkpoint is of the trees as they were. */
    }
}

static bool open_file(struct tree_file *file, const char *folder) {
    snprintf(file->path, sizeof file->path, "%s/%s", folder, file->name);
    const bool is_loaded =
        check(bosk_load_file(game.forest, file->path, NULL, &file->blueprint), NULL);
    has_changed(file);
    return is_loaded;
}

/* The loop */

static void obey(int key) {
    bosk_tree_info chosen;
    bosk_inspect_tree(game.forest, game.chosen, &chosen);
    switch (key) {
    case ' ':
        game.is_paused = !game.is_paused;
        break;
    case '.':
        game.is_paused = true;
        run_frame();
        break;
    case '\t':
        game.chosen = bosk_next_tree(game.forest, game.chosen);
        break;
    case 'x':
        if (chosen.state == BOSK_PLAYING)
            check(bosk_stop(game.forest, game.chosen), "The chosen tree is stopped.");
        else
            check(bosk_play(game.forest, game.chosen), "The chosen tree plays again.");
        break;
    case 'r':
        check(bosk_reset(game.forest, game.chosen), "The chosen tree is reset.");
        break;
    case 's':
        save();
        break;
    case 'l':
        load();
        break;
    case 'b':
        rewind_a_second();
        break;
    case 'n':
        game.is_night = !game.is_night;
        tell(game.is_night ? "Night falls, and the guards notice less." : "Day breaks.");
        break;
    case '+':
        if (add_guards(1000))
            tell("A thousand guards arrive.");
        break;
    default:
        break;
    }
    /* It may be past the last, or have been spawned in a time that was taken back. */
    if (bosk_inspect_tree(game.forest, game.chosen, &chosen) != BOSK_OK)
        game.chosen = game.thief;
}

static void play_live(void) {
    for (int key = 0; key != 'q'; key = await_key()) {
        obey(key);
        reload_if_edited(&thief_file);
        reload_if_edited(&guard_file);
        if (!game.is_paused)
            run_frame();
        draw(&game);
    }
}

/* A dash is a second of play, and a # draws the screen. */
static void play_script(const char *keys) {
    for (; *keys; keys++) {
        for (int frame = 0; *keys == '-' && frame < FRAMES_PER_SECOND; frame++)
            run_frame();
        if (*keys == '#')
            draw(&game);
        obey(*keys);
    }
}

static bool set_up(const char *folder) {
    bool is_ready = check(register_nodes(game.forest), NULL) && open_file(&thief_file, folder) &&
                    open_file(&guard_file, folder) &&
                    check(bosk_spawn(game.forest, thief_file.blueprint, NULL, &game.thief), NULL) &&
                    add_guards(2 * SQUAD);
    for (int i = 0; i < REWINDS && is_ready; i++)
        is_ready = check(bosk_checkpoint_create(game.forest, &checkpoints[i]), NULL);
    if (is_ready)
        keep_checkpoint();
    game.chosen = bosk_next_tree(game.forest, game.thief);
    return is_ready;
}

/* bosk-demo [FOLDER [SCRIPT]], where the folder has the two tree files. */
int main(int argc, char **argv) {
    game.forest = bosk_forest_create(&(bosk_forest_def){.seed = 4, .log = hear_message});
    bool is_ready = game.forest && set_up(argc > 1 ? argv[1] : "samples/game");
    game.is_live = is_ready && argc <= 2 && open_terminal();
    if (game.is_live)
        play_live();
    else if (is_ready)
        play_script(argc > 2 ? argv[2] : "------------s-----#---x-xr-b+--l-----#");
    bosk_forest_destroy(game.forest);
    return is_ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
