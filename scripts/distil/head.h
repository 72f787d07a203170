// The student's layers after the sums of its first hidden one, forward and back.

#pragma once

#include "portable.h"

constexpr int OUTPUTS = 8, FIRST = 16, SECOND = 32;
constexpr float OUTPUT_CENTIPAWNS = 200;

// As `Student.rest` lays it out.
struct alignas(16) Rest {
    float first_biases[FIRST], second_biases[SECOND], last[SECOND], bias[4];
};

// The first hidden layer, clipped, and then its squares.
struct alignas(16) Firsts {
    float at[2 * FIRST];
};

struct alignas(16) Seconds {
    float at[SECOND];
};

using FirstSums = Pack<Half, FIRST>;

// The weights for all outputs, and for each board its sums for all outputs and its men by view and role.
struct Head {
    const Firsts *second;
    const Rest *rest;
    const FirstSums *sums;
    const float *men;
};

// Where the loss's derivatives go, by board. Those by sums have a place for each output, and start as zeros.
struct Blame {
    FirstSums *first_sums;
    Seconds *second_sums;
    Rest *rest;
    // What the derivatives by the weights need besides.
    Firsts *firsts;
    float *one_hot;
};

DEVICE inline float clip(float value) { return fminf(fmaxf(value, 0), 1); }
DEVICE inline bool is_unclipped(float value) { return value > 0 && value < 1; }

// One board's way through the head.
struct Pass {
    int output;
    Firsts first;
    Seconds second;
    float centipawns = 0;

    DEVICE Pass(const Head &head, uint32_t board) {
        const float values[] = {100, 300, 300, 500, 900, 0}, *men = head.men + 12 * board;
        float head_count = 0;
        for (int role = 0; role < 6; role++)
            head_count += men[role] + men[6 + role], centipawns += values[role] * (men[role] - men[6 + role]);
        output = (int(head_count) - 2) / 4;

        const Rest &rest = head.rest[output];
        const FirstSums sums = head.sums[board * OUTPUTS + output];
        for (int i = 0; i < FIRST; i++) {
            first.at[i] = clip(float(sums.at[i]) + rest.first_biases[i]);
            first.at[FIRST + i] = first.at[i] * first.at[i];
        }
        float result = rest.bias[0];
#pragma unroll
        for (int to = 0; to < SECOND; to++) {
            const Firsts weights = head.second[output * SECOND + to];
            float sum = rest.second_biases[to];
            for (int i = 0; i < 2 * FIRST; i++) sum += weights.at[i] * first.at[i];
            second.at[to] = clip(sum);
            result += second.at[to] * rest.last[to];
        }
        centipawns += OUTPUT_CENTIPAWNS * result;
    }

    // `pull` is the loss's derivative by the centipawns.
    DEVICE void blame(const Head &head, uint32_t board, float pull, const Blame &found) const {
        Rest rest = {};
        Firsts pulls = {};
        Seconds second_sums;
        FirstSums first_sums;
        rest.bias[0] = OUTPUT_CENTIPAWNS * pull;
#pragma unroll
        for (int to = 0; to < SECOND; to++) {
            const Firsts weights = head.second[output * SECOND + to];
            const float error = is_unclipped(second.at[to]) * rest.bias[0] * head.rest[output].last[to];
            rest.last[to] = rest.bias[0] * second.at[to];
            second_sums.at[to] = rest.second_biases[to] = error;
            for (int i = 0; i < 2 * FIRST; i++) pulls.at[i] += error * weights.at[i];
        }
        for (int i = 0; i < FIRST; i++) {
            rest.first_biases[i] = is_unclipped(first.at[i]) * (pulls.at[i] + 2 * first.at[i] * pulls.at[FIRST + i]);
            first_sums.at[i] = Half(rest.first_biases[i]);
        }
        const uint32_t place = board * OUTPUTS + output;
        found.first_sums[place] = first_sums, found.second_sums[place] = second_sums, found.one_hot[place] = 1;
        found.rest[board] = rest, found.firsts[board] = first;
    }
};
