"""The wheel. Run it with the Python of a new environment that has only the wheel and python-chess."""

import _thread
import io
import subprocess
import sys
import threading
import unittest
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import tabiya

COMMAND = Path(sys.executable).with_name("tabiya")
SCHOLAR = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"


class Wheel(unittest.TestCase):
    engine = tabiya.Engine(Hash=8)

    def test_the_command_serves_python_chess_and_runs_a_match(self):
        with chess.engine.SimpleEngine.popen_uci(str(COMMAND)) as engine:
            board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
            self.assertEqual(engine.play(board, chess.engine.Limit(depth=4)).move.uci(), "a1a8")
        words = [
            "match",
            "--engine",
            "--engine",
            "--tc",
            "20+1",
            "--depth",
            "2",
            "--games",
            "2",
            "--resign",
            "--maxmoves",
            "20",
        ]
        self.assertNotIn("forfeit", subprocess.check_output([COMMAND, *words], text=True))

    def test_it_plays_all_four_games(self):
        for variant in ["chess", "chess960", "turfwars", "trid"]:
            legal = [move["uci"] for move in self.engine.legal_moves(variant=variant)]
            self.assertIn(self.engine.move(variant=variant, level=1000, time=50)["move"], legal)

    def test_a_board_brings_its_history(self):
        board = chess.Board()
        for san in ["Nf3", "Nf6", "Ng1", "Ng8"] * 4:
            board.push_san(san)
        self.assertEqual(self.engine.describe(board)["ending"]["result"], "1/2-1/2")
        self.assertIsNone(self.engine.describe(board.fen())["ending"])

    def test_a_seed_repeats_a_game_between_people(self):
        def game(seed):
            engine, board = tabiya.Engine(Seed=seed), chess.Board()
            while board.ply() < 12 and not board.is_game_over():
                board.push_uci(engine.move(board, level=1200, human=True)["move"])
            return board.move_stack

        self.assertEqual(game(7), game(7))
        self.assertNotEqual(game(7), game(8))

    def test_a_game_is_reviewed_with_reasons(self):
        game = chess.pgn.read_game(io.StringIO(SCHOLAR))
        for given in [SCHOLAR, game, game.end().board()]:
            move = self.engine.review(given, nodes=5000)["moves"][5]
            self.assertEqual(move["judgement"], "blunder")
            self.assertIn("Qxf7#", move["reason"])

    def test_many_positions_are_evaluated(self):
        fens = [f"3qk3/pp6/8/8/8/8/PP6/4K3 {turn} - - 0 1" for turn in "wb"]
        behind, ahead = self.engine.evaluate([fens[0], chess.Board(fens[1])])
        self.assertTrue(behind["cp"] < -300 and ahead["cp"] > 300)
        self.assertEqual(
            self.engine.evaluate(["6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"], depth=3), [{"mate": 1}]
        )

    def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_work(self):
        for work in [
            lambda: self.engine.move(depth=200),
            lambda: self.engine.review(SCHOLAR, nodes=10**12),
        ]:
            threading.Timer(0.2, _thread.interrupt_main).start()
            self.assertRaises(KeyboardInterrupt, work)
            self.assertEqual(self.engine.move(moves="f3 e5 g4", depth=4)["san"], "Qh4#")

    def test_analysis_streams(self):
        lines = self.engine.analyse(lines=2)
        self.assertEqual(
            next(line for line in lines if line["depth"] > 6 and line["rank"] == 2)["depth"], 7
        )
        lines.close()

    def test_bad_input_names_its_cause(self):
        self.assertRaisesRegex(tabiya.Error, "e5", self.engine.move, moves=["e5"])
        self.assertRaisesRegex(
            tabiya.Error, "position 1", self.engine.evaluate, [chess.STARTING_FEN, "8/8"]
        )
        self.assertRaisesRegex(tabiya.Error, "Hush", tabiya.Engine, Hush=1)
        self.assertRaisesRegex(tabiya.Error, "int", self.engine.move, 5)


if __name__ == "__main__":
    unittest.main()
