// Stockfish's static evaluation as a judge for `tabiya datagen`. build-judge.sh links this in place of its `main`.

#include <iostream>
#include <memory>
#include <sstream>
#include <string>

#include "bitboard.h"
#include "evaluate.h"
#include "nnue/network.h"
#include "nnue/nnue_accumulator.h"
#include "position.h"

namespace sf = Stockfish;
namespace nnue = Stockfish::Eval::NNUE;

// Stockfish's units in a hundred of tabiya's centipawns.
constexpr int UNITS_PER_PAWN = 361;

// Engines shrink their scores as the fifty-move count rises, and tabiya's network does not see that count.
static std::string without_counters(const std::string& fen) { return fen.substr(0, fen.rfind(' ', fen.rfind(' ') - 1)); }

int main() {
    std::ios::sync_with_stdio(false);
    sf::Bitboards::init();
    sf::Position::init();
    nnue::Networks networks({{EvalFileDefaultNameBig, "None", ""}, nnue::EmbeddedNNUEType::BIG},
                            {{EvalFileDefaultNameSmall, "None", ""}, nnue::EmbeddedNNUEType::SMALL});
    networks.big.load("", EvalFileDefaultNameBig);
    networks.small.load("", EvalFileDefaultNameSmall);
    const auto caches = std::make_unique<nnue::AccumulatorCaches>(networks);
    nnue::AccumulatorStack accumulators;

    for (std::string line; std::getline(std::cin, line) && line != "quit";) {
        std::istringstream fens(line);
        for (std::string fen; std::getline(fens, fen, '\t');) {
            sf::StateInfo state;
            sf::Position position;
            position.set(without_counters(fen), true, &state);
            accumulators.reset(position, networks, *caches);
            std::cout << sf::Eval::evaluate(networks, position, accumulators, *caches, 0) * 100 / UNITS_PER_PAWN << ' ';
        }
        std::cout << std::endl;
    }
}
