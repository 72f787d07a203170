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

// The men with one side to move, which is all that a network sees. Stockfish's own reader of FENs takes a quarter of the
// time, and would shrink the score by the fifty-move count.
struct Board {
    sf::StateInfo state;
    sf::Position position;

    explicit Board(const std::string& turn) { position.set("k7/8/8/8/8/8/8/K7 " + turn, false, &state); }

    void arrange(std::string_view ranks) {
        sf::Piece men[sf::SQUARE_NB] = {};
        size_t place = 0;
        for (char letter : ranks) {
            if (letter >= '1' && letter <= '8')
                place += letter - '0';
            else if (letter != '/' && place < sf::SQUARE_NB)
                men[sf::flip_rank(sf::Square(place++))] = sf::Piece(1 + std::string_view("PNBRQK  pnbrqk").find(letter));
        }
        for (sf::Square square = sf::SQ_A1; square <= sf::SQ_H8; ++square) {
            const sf::Piece before = position.piece_on(square), now = men[square];
            if (before == now)
                continue;
            if (before) {
                position.remove_piece(square);
                count(before, -1);
            }
            if (now) {
                position.put_piece(now, square);
                count(now, 1);
            }
        }
    }

    void count(sf::Piece piece, int change) {
        if (sf::type_of(piece) != sf::PAWN)
            state.nonPawnMaterial[sf::color_of(piece)] += change * sf::PieceValue[piece];
    }
};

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
    Board white("w"), black("b");

    for (std::string line; std::getline(std::cin, line) && line != "quit";) {
        std::string answer;
        for (size_t start = 0, end = 0; start < line.size(); start = end + 1) {
            end = std::min(line.find('\t', start), line.size());
            const size_t space = line.find(' ', start);
            Board& board = line.at(space + 1) == 'w' ? white : black;
            board.arrange(std::string_view(line).substr(start, space - start));
            accumulators.reset(board.position, networks, *caches);
            const int score = sf::Eval::evaluate(networks, board.position, accumulators, *caches, 0);
            answer += std::to_string(score * 100 / UNITS_PER_PAWN);
            answer += ' ';
        }
        std::cout << answer << std::endl;
    }
}
