#!/usr/bin/env python3
"""Play whole games under real clients, and have real readers read a match's PGN.

Usage: clients.py ENGINE

Needs python-chess and stockfish from PyPI, and Debian's polyglot and pgn-extract on the PATH.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from stockfish import Stockfish

# The xboard protocol counts an increment in whole seconds, so the clock has none.
SECONDS = 8.0
LICHESS_BOT_OPTIONS: chess.engine.ConfigMapping = {
    "Move Overhead": 20,
    "Threads": 1,
    "Hash": 32,
    "SyzygyPath": "./syzygy/",
    "UCI_ShowWDL": True,
}


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise SystemExit(f"FAIL: {complaint}")


def play(title: str, engine: chess.engine.SimpleEngine, board: chess.Board) -> None:
    """The engine plays both sides. python-chess raises an error for an illegal move."""
    clocks = {chess.WHITE: SECONDS, chess.BLACK: SECONDS}
    while not board.is_game_over(claim_draw=True):
        limit = chess.engine.Limit(white_clock=clocks[chess.WHITE], black_clock=clocks[chess.BLACK])
        started = time.monotonic()
        move = engine.play(board, limit, game=title).move
        clocks[board.turn] -= time.monotonic() - started
        require(clocks[board.turn] > 0, f"{title}: lost on time in {board.fen()}")
        require(move and move in board.legal_moves, f"{title}: {move} in {board.fen()}")
        board.push(move or chess.Move.null())
    print(f"{title}: {board.result(claim_draw=True)} after {len(board.move_stack)} plies")


def read_match(engine: str, variant: str) -> None:
    """Both readers must find every game, with no complaint and the right result."""
    with tempfile.TemporaryDirectory() as folder:
        pgn = Path(folder, "games.pgn")
        players = ["--engine", 'name=Zoë "the {first}"', "nodes=2000", "--engine", "nodes=500"]
        rest = ["--games", "10", "--variant", variant, "--pgn", str(pgn)]
        subprocess.run([engine, "match", *players, *rest], check=True, capture_output=True)
        with pgn.open(encoding="utf-8") as file:
            games = list(iter(lambda: chess.pgn.read_game(file), None))
        extract = subprocess.run(["pgn-extract", "-s", pgn], capture_output=True, check=True)
    require(len(games) == 10 and not any(game.errors for game in games), "python-chess complains")
    for game in games:
        result = game.end().board().result(claim_draw=True)
        require(result == game.headers["Result"], f"python-chess finds {result} in\n{game}")
    complaint = extract.stderr.decode(errors="replace")
    require(extract.stdout.count(b"[Event ") == 10 and not complaint, f"pgn-extract: {complaint}")
    print(f"python-chess and pgn-extract read 10 games of {variant}")


def wrap(path: str) -> None:
    """Each call of Stockfish's commonest wrapper that talks to the engine."""
    engine, board = Stockfish(path, depth=8, parameters={"Hash": 8}), chess.Board()
    moves = ["e2e4", "f7f6", "d2d4", "g7g5"]
    engine.make_moves_from_start(moves)
    for move in moves:
        board.push_uci(move)
    best = engine.get_top_moves(3, verbose=True)
    answers: dict[str, tuple[object, object]] = {
        "the FEN": (engine.get_fen_position(), board.fen()),
        "the best move": (engine.get_best_move(), "d1h5"),
        "the best move in a time": (engine.get_best_move_time(50), "d1h5"),
        "the best move on a clock": (engine.get_best_move(wtime=1000, btime=1000), "d1h5"),
        "the best moves": ((len(best), best[0]["Move"], best[0]["Mate"]), (3, "d1h5", 1)),
        "the evaluation": (engine.get_evaluation(), {"type": "mate", "value": 1}),
        "the static evaluation": ((engine.get_static_eval() or 0) > 0, True),
        "the chances": (engine.get_wdl_stats(), [1000, 0, 0]),
        "perft": (engine.get_perft(1)[0], board.legal_moves.count()),
        "legal moves": ([engine.is_move_legal(move) for move in ("e4e5", "e4e6")], [True, False]),
        "a square": (engine.get_what_is_on_square("g5"), Stockfish.Piece.BLACK_PAWN),
        "a capture": (engine.will_move_be_a_capture("c1g5"), Stockfish.Capture.DIRECT_CAPTURE),
        "Black's diagram": (
            engine.get_board_visual(False).splitlines()[1],
            "| R | N | B | K | Q | B | N | R | 1",
        ),
        "a valid FEN": (engine.is_fen_valid(board.fen()), True),
        "the benchmark": (
            engine.benchmark(Stockfish.BenchmarkParameters(limit=3)).split()[0],
            "Nodes/second",
        ),
    }
    engine.flip()
    answers["the flipped FEN"] = (engine.get_fen_position(), board.mirror().fen())
    engine.make_moves_from_current_position(["d8h4"])
    answers["the evaluation in check"] = (engine.get_static_eval(), None)
    engine.send_quit_command()
    for name, (found, expected) in answers.items():
        require(
            found == expected, f"the stockfish wrapper gives {found} for {name}, not {expected}"
        )
    print(f"the stockfish wrapper gets {len(answers)} right answers")


def main() -> None:
    path = str(Path(sys.argv[1]).resolve())
    with chess.engine.SimpleEngine.popen_uci(path) as engine:
        engine.configure(LICHESS_BOT_OPTIONS)
        play("python-chess", engine, chess.Board())
        play("python-chess, Chess960", engine, chess.Board.from_chess960_pos(301))
    adapter = ["polyglot", "-noini", "-ec", path, "-uci", "Move Overhead=20"]
    with chess.engine.SimpleEngine.popen_xboard(adapter) as engine:
        play("polyglot", engine, chess.Board())
    for variant in ("chess", "chess960"):
        read_match(path, variant)
    wrap(path)


if __name__ == "__main__":
    main()
