// A club player plays itself, and then the start of Turf Wars is analysed.
//
//   cc example.c -I include lib/libtabiya.a -lm -o example

#include <stdio.h>
#include <string.h>

#include "tabiya.h"

static bool show(const char *line, void *count) {
    puts(line);
    return ++*(int *)count < 5;
}

int main(void) {
    TabiyaEngine *engine = tabiya_new();
    char game[200] = "";
    for (int ply = 0; ply < 6; ply++) {
        const char *move = tabiya_move(engine, (TabiyaMoveRequest){.moves = game, .level = 1500, .human = true});
        if (!move) {
            fprintf(stderr, "%s\n", tabiya_error());
            return 1;
        }
        strcat(strcat(game, move), " ");
    }
    puts(game);

    const char *request = "{\"do\": \"analyse\", \"position\": {\"variant\": \"turfwars\"}}";
    int lines = 0;
    const char *answer = tabiya_call(engine, request, show, &lines);
    puts(answer ? answer : tabiya_error());
    tabiya_free(engine);
    return answer == NULL;
}
