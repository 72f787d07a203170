// The C library: a move, an error, and a stop from another thread.

#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "tabiya.h"

static void *stop(void *engine) {
    tabiya_stop(engine);
    return NULL;
}

static bool stop_from_another_thread(const char *line, void *engine) {
    pthread_t thread;
    assert(strstr(line, "\"depth\""));
    pthread_create(&thread, NULL, stop, engine);
    return pthread_join(thread, NULL) == 0;
}

static void fails(const char *answer, const char *cause) { assert(!answer && strstr(tabiya_error(), cause)); }

int main(void) {
    TabiyaEngine *engine = tabiya_new();
    const char *mate = tabiya_move(engine, (TabiyaMoveRequest){.moves = "f3 e5 g4", .depth = 4});
    assert(strcmp(mate, "d8h4") == 0);
    const char *none = tabiya_move(engine, (TabiyaMoveRequest){.moves = "f3 e5 g4 Qh4"});
    assert(strcmp(none, "") == 0);

    fails(tabiya_move(engine, (TabiyaMoveRequest){.moves = "e5"}), "e5");
    fails(tabiya_move(engine, (TabiyaMoveRequest){.fen = "\xff"}), "utf-8");
    fails(tabiya_move(NULL, (TabiyaMoveRequest){0}), "NULL");
    fails(tabiya_call(engine, "{\"do\": \"dance\"}", NULL, NULL), "dance");

    const char *answer = tabiya_call(engine, "{\"do\": \"analyse\"}", stop_from_another_thread, engine);
    assert(strstr(answer, "\"move\":\""));
    tabiya_free(engine);
}
