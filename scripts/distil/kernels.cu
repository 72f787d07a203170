// The kernels that kernels.py calls. A view is one side's, and each board has two: the mover's, and then the other's.

#include "inputs.h"
#include "walk.h"

// A thread of the first layer works on this many neurons. It multiplies each of the first four by one of the last four.
constexpr int LANES = 8;
// All views pass through this many neurons before any goes on, so that those weights stay in the cache.
constexpr int SLICE = 128;
// Gradients are summed over this many views at a time, whose errors then fit the cache.
constexpr int CHUNK = 8192;
// A thread sums this many errors, so that it seldom has to add to memory.
constexpr int RUN = 128;
// A use of a row by a view is one number, with the view in the low bits.
constexpr int VIEW_BITS = 17;

// What is needed of the 32 bytes that docs/formats.md lays out.
struct Sample {
    uint64_t occupied;
    uint8_t men[16];
    uint32_t : 32;
    uint8_t white_to_move;
};

DEVICE inline Board seen_in(const Board *boards, uint32_t view) {
    return view % 2 ? boards[view / 2].turned() : boards[view / 2];
}

// A thread's lanes of some rows, which lie `stride` apart, added in pairs of 16 bits.
DEVICE inline Pack<int16_t, LANES> sum_of_rows(const Pack<uint32_t, LANES / 2> *weights, uint32_t stride,
                                               const uint16_t *rows, int length) {
    Pack<uint32_t, LANES / 2> halves = {};
#pragma unroll 4
    for (int i = 0; i < length; i++) {
        const auto row = weights[rows[i] * stride];
        for (int lane = 0; lane < LANES / 2; lane++) halves.at[lane] = add_halves(halves.at[lane], row.at[lane]);
    }
    return bit_cast<Pack<int16_t, LANES>>(halves);
}

// Calls `visit` with each view and each row that it uses.
template <class Visit> int for_each_use(Stream stream, int64_t views, const Inputs *inputs, Visit visit) {
    constexpr int THREADS = 16;
    return launch(stream, views * THREADS, [=] DEVICE(uint32_t index) {
        const uint32_t view = index / THREADS;
        for (int i = index % THREADS; i < inputs[view].ends[2]; i += THREADS) visit(view, inputs[view].rows[i]);
    });
}

extern "C" {

int read_samples(Stream stream, int64_t size, const Sample *samples, Board *boards) {
    return launch(stream, size, [=] DEVICE(uint32_t index) {
        const Sample &sample = samples[index];
        Board board = {};
        int place = 0;
        FOR_SQUARES(square, sample.occupied) {
            const int code = sample.men[place / 2] >> place % 2 * 4;
            board.put(square, (code & 7) - 1, code & 8);
            place++;
        }
        boards[index] = sample.white_to_move ? board : board.turned();
    });
}

int walk(Stream stream, int64_t size, const Board *boards, const uint64_t *seeds, Board *next) {
    return launch(stream, size,
                  [=] DEVICE(uint32_t index) { next[index] = after_random_move(boards[index], {seeds[index]}); });
}

// How many men of each role each view has of its own.
int count_men(Stream stream, int64_t views, const Board *boards, float *counts) {
    return launch(stream, views, [=] DEVICE(uint32_t view) {
        for (int role = PAWN; role <= KING; role++) counts[6 * view + role] = count(seen_in(boards, view).our(role));
    });
}

int list_student_inputs(Stream stream, int64_t views, const Board *boards, const Layout *given, const uint8_t *buckets,
                        Inputs *inputs) {
    const Layout layout = *given;
    return launch(stream, views, [=] DEVICE(uint32_t view) {
        student_inputs(seen_in(boards, view), view % 2 == 0, layout, buckets, inputs[view]);
    });
}

// Also sums each view's piece-square values, which come in eight sets by the number of men.
int list_teacher_inputs(Stream stream, int64_t views, const Board *boards, const int32_t *values, Inputs *inputs,
                        float *sums) {
    return launch(stream, views, [=] DEVICE(uint32_t view) {
        teacher_inputs(seen_in(boards, view), inputs[view]);
        const int men = inputs[view].ends[0] - 1;
        int sum = 0;
        for (int i = 0; i < men; i++) sum += values[inputs[view].rows[i] * 8 + (men - 1) / 4];
        sums[view] = sum;
    });
}

// The first layer: its sums, clipped to `full`, and their products in seven bits, as fractions of 128.
int accumulate(Stream stream, int64_t views, const Inputs *inputs, const Layout *given,
               const Pack<uint32_t, LANES / 2> *weights, int64_t full, Pack<uint8_t, LANES> *clipped,
               Pack<uint16_t, LANES / 2> *products) {
    const Layout layout = *given;
    const uint32_t packs = layout.widths[0] / LANES, threads = SLICE / LANES;
    const uint32_t per_slice = views * threads;
    return launch(stream, views * packs, [=] DEVICE(uint32_t index) {
        const uint32_t view = index % per_slice / threads;
        const uint32_t pack = index / per_slice * threads + index % threads;
        const int neuron = pack * LANES;
        const int end = inputs[view].ends[(neuron < layout.widths[1]) + (neuron < layout.widths[2])];
        const Pack<int16_t, LANES> sums = sum_of_rows(weights + pack, packs, inputs[view].rows, end);
        Pack<uint8_t, LANES> values;
        Pack<uint16_t, LANES / 2> levels;
        for (int lane = 0; lane < LANES; lane++) values.at[lane] = clamp(sums.at[lane], 0, full);
        if (clipped) clipped[view * packs + pack] = values;
        for (int lane = 0; lane < LANES / 2; lane++)
            levels.at[lane] = to_bfloat(values.at[lane] * values.at[lane + LANES / 2] / 512 / 128.0f);
        products[view * packs + pack] = levels;
    });
}

// From the loss's derivatives by the products to those by the sums.
int blame_sums(Stream stream, int64_t packs, const Pack<uint8_t, LANES> *clipped,
               const Pack<uint16_t, LANES / 2> *pulls, Pack<uint16_t, LANES> *errors) {
    return launch(stream, packs, [=] DEVICE(uint32_t pack) {
        const auto values = clipped[pack];
        const auto pull = pulls[pack];
        Pack<uint16_t, LANES> blame;
        for (int lane = 0; lane < LANES; lane++) {
            const bool free = values.at[lane] > 0 && values.at[lane] < 255;
            const float slope = free ? values.at[lane ^ LANES / 2] / 256.0f : 0;
            blame.at[lane] = to_bfloat(slope * from_bfloat(pull.at[lane % (LANES / 2)]));
        }
        errors[pack] = blame;
    });
}

// The first half of a counting sort of the uses, by chunk and row.
int count_uses(Stream stream, int64_t views, const Inputs *inputs, int64_t rows, int *counts) {
    return for_each_use(stream, views, inputs,
                        [=] DEVICE(uint32_t view, uint32_t row) { fetch_add(counts + view / CHUNK * rows + row, 1); });
}

// The second half, which takes the running totals of those counts.
int sort_uses(Stream stream, int64_t views, const Inputs *inputs, int64_t rows, int *ends, uint32_t *uses) {
    return for_each_use(stream, views, inputs, [=] DEVICE(uint32_t view, uint32_t row) {
        uses[fetch_add(ends + view / CHUNK * rows + row, -1) - 1] = row << VIEW_BITS | view;
    });
}

// Adds each view's errors to the gradients of the rows that it used.
int blame_rows(Stream stream, int64_t views, const uint32_t *uses, const int *total, const Layout *given,
               const Pack<uint16_t, LANES> *errors, float *gradients) {
    const Layout layout = *given;
    const uint32_t packs = layout.widths[0] / LANES;
    return launch(stream, (views * Inputs::MOST / RUN + 1) * packs, [=] DEVICE(uint32_t index) {
        const int start = index / packs * RUN, end = clamp(*total, 0, start + RUN), pack = index % packs,
                  neuron = pack * LANES;
        const uint32_t fed = neuron < layout.widths[2]   ? layout.rows
                             : neuron < layout.widths[1] ? layout.first_relation
                                                         : layout.first_threat;
        for (int i = start; i < end;) {
            const uint32_t row = uses[i] >> VIEW_BITS;
            if (row >= fed) {
                i++;
                continue;
            }
            float sums[LANES] = {};
            const auto add = [&](uint32_t use) {
                const auto error = errors[(use & ((1 << VIEW_BITS) - 1)) * packs + pack];
                for (int lane = 0; lane < LANES; lane++) sums[lane] += from_bfloat(error.at[lane]);
            };
            // Four at a time, so that their loads overlap.
            for (; i + 3 < end && uses[i + 3] >> VIEW_BITS == row; i += 4)
                for (int next = 0; next < 4; next++) add(uses[i + next]);
            for (; i < end && uses[i] >> VIEW_BITS == row; i++) add(uses[i]);
            for (int lane = 0; lane < LANES; lane += 4)
                add_four(gradients + row * packs * LANES + neuron + lane, sums + lane);
        }
    });
}
}
