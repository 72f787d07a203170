// Stockfish's static evaluation as a judge for `tabiya datagen`. build-judge.sh links this in place of its `main`.

#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>

#include "bitboard.h"
#include "evaluate.h"
#include "nnue/network.h"
#include "nnue/nnue_accumulator.h"
#include "position.h"

namespace sf = Stockfish;
namespace nnue = Stockfish::Eval::NNUE;

// Stockfish's units in a hundred of tabiya's centipawns.
constexpr int UNITS_PER_PAWN = 361;

// The board and the turn, which are all that a network sees. The rest of a FEN would only take time to read, but for
// the fifty-move count, by which Stockfish would shrink its score.
static std::string without_rights(std::string_view fen) { return std::string(fen.substr(0, fen.find(' ') + 2)); }

int main() {
    std::ios::sync_with_stdio(false);
    sf::Bitboards::init();
    sf::Position::init();
    nnue::Networks networks({{EvalFileDefaultNameBig, "None", ""}, nnue::EmbeddedNNUEType::BIG},
                            {{EvalFileDefaultNameSmall, "None", ""}, nnue::EmbeddedNNUEType::SMALL});
    networks.big.load("", EvalFileDefaultNameBig);
    networks.small.load("", EvalFileDefaultNameSmall);
    // A position costs only its difference from the last one with the same king, so the order of a search is fastest.
    const auto caches = sf::make_unique_large_page<nnue::AccumulatorCaches>(networks);
    nnue::AccumulatorStack accumulators;

    for (std::string line; std::getline(std::cin, line) && line != "quit";) {
        std::string answer;
        for (size_t start = 0, end = 0; start < line.size(); start = end + 1) {
            end = std::min(line.find('\t', start), line.size());
            sf::StateInfo state;
            sf::Position position;
            position.set(without_rights(std::string_view(line).substr(start, end - start)), true, &state);
            accumulators.reset(position, networks, *caches);
            answer += std::to_string(sf::Eval::evaluate(networks, position, accumulators, *caches, 0) * 100 / UNITS_PER_PAWN);
            answer += ' ';
        }
        std::cout << answer << std::endl;
    }
}
