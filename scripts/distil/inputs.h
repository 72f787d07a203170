// The rows of a first layer that a position switches on, in tabiya's network and in Stockfish's.

#pragma once

#include "relations.h"

constexpr int PIECE_SQUARES = 768;

// The rows of one side's view. They come in three parts, each of which feeds no more neurons than the last.
struct alignas(16) Inputs {
    static constexpr int MOST = 188;
    uint16_t rows[MOST];
    uint16_t ends[4];
};

// Where the second and third part start among the rows of the layer, how many rows it has, and the neurons that each
// part feeds.
struct Layout {
    int first_threat, first_relation, rows, widths[3];
};

struct Writer {
    Inputs &inputs;
    int length = 0;

    DEVICE void operator()(int row) {
        if (length < Inputs::MOST) inputs.rows[length++] = row;
    }

    DEVICE void end_part(int part) { inputs.ends[part] = length; }
};

// As in src/game/chess/features.rs and threats.rs. The bias follows the men's rows. Only the mover has relations.
DEVICE inline void student_inputs(const Board &board, bool moves, const Layout &layout, const uint8_t *buckets,
                                  Inputs &inputs) {
    const int king = first(board.our(KING)), mirror = king % 8 >= 4 ? 7 : 0;
    const int bucket = buckets[(king ^ mirror) / 8 * 4 + (king ^ mirror) % 4];
    const Reach ours = Reach::of_us(board), theirs = Reach::of_them(board);
    Writer write{inputs};
    FOR_SQUARES(square, board.occupied())
        write(bucket * PIECE_SQUARES + (board.is_theirs(square) * 6 + board.role_at(square)) * 64 + (square ^ mirror));
    write(layout.first_threat - 1);
    write.end_part(0);

#pragma unroll
    for (int kind = 0; kind < 12; kind++) {
        const int by_them = kind / 6, role = kind % 6;
        FOR_SQUARES(square, (by_them ? theirs : ours).by[role] & board.occupied() & ~board.all(KING)) {
            const int side = board.is_theirs(square), pair = ((side != by_them) * 6 + role) * 5 + board.role_at(square);
            write(layout.first_threat + (pair * 2 + side) * 64 + (square ^ mirror));
        }
    }
    write.end_part(1);

    if (moves) {
        auto relate = [&](int number) { write(layout.first_relation + number); };
        Survey<decltype(relate)>{board, ours, theirs, false, relate}.run();
        Survey<decltype(relate)>{board.turned(), theirs.turned(), ours.turned(), true, relate}.run();
    }
    write.end_part(2);
}

// Stockfish mirrors its king onto files e to h, and has a set of rows for each of those squares, from the far corner
// on. Both kings share their rows. The bias comes last.
DEVICE inline void teacher_inputs(const Board &board, Inputs &inputs) {
    constexpr int ROWS_PER_KING = 11 * 64;
    const int king = first(board.our(KING)), mirror = king % 8 < 4 ? 7 : 0;
    const int bucket = (7 - king / 8) * 4 + 7 - (king ^ mirror) % 8;
    Writer write{inputs};
    FOR_SQUARES(square, board.occupied()) {
        const int role = board.role_at(square), kind = 2 * role + (role != KING && board.is_theirs(square));
        write(bucket * ROWS_PER_KING + kind * 64 + (square ^ mirror));
    }
    write(32 * ROWS_PER_KING);
    for (int part = 0; part < 3; part++) write.end_part(part);
}
