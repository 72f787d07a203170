"""Trains a chess network on a GPU to give Stockfish 17.1's static evaluation.

It runs beside `tabiya datagen --trees`, whose growing file it follows. docs/training.md has more.
"""

import argparse
import sys
import time
from pathlib import Path

import kernels
import network_file
import torch
from kernels import DEVICE, ON_GPU
from positions import DataFile, Lessons, Pool, thinned
from student import Student
from teacher import Teacher

# On a CPU this only serves to try the program, so all sizes are small there.
BATCH = 65536 if ON_GPU else 256
WALKS, MOST_STARTS, MOST_LESSONS = 2 * BATCH, 16384 * BATCH, 2048 * BATCH
# Scoring a position costs about as much as learning from it, so each is drawn several times.
BATCHES_PER_WALKED_STEP = 8
LEARNING_RATE, WARM_UP = 0.0015, 1000
READ_SECONDS, REPORT_SECONDS = 0.5, 60


def train(student: Student, teacher: Teacher, data: DataFile, seconds: float, output: Path) -> None:
    """The learning rate falls with the clock, so the run ends on time on any machine."""
    starts = Pool(kernels.empty_boards(MOST_STARTS))
    starts.add(thinned(data.read()[0]))
    if not starts.added:
        raise ValueError("the data holds no positions yet")
    lessons = Lessons(teacher, starts, WALKS, MOST_LESSONS)
    for _ in range(16):
        lessons.step()
    (boards, goals), loss = lessons.batch(BATCH), torch.zeros((), device=DEVICE)
    learn = kernels.recorded(lambda: loss.lerp_(student.learn(boards, goals), 0.01))

    start = read = reported = time.monotonic()
    steps = 0
    while (now := time.monotonic()) < start + seconds:
        if steps % BATCHES_PER_WALKED_STEP == 0:
            lessons.step()
        for place, drawn in zip((boards, goals), lessons.batch(BATCH), strict=True):
            place.copy_(drawn)
        student.rate.fill_(LEARNING_RATE * min(1, steps / WARM_UP) * (1 - (now - start) / seconds))
        learn()
        steps += 1
        if now > read + READ_SECONDS:
            starts.add(thinned(data.read()[0]))
            read = now
        if now > reported + REPORT_SECONDS:
            print(f"{steps * BATCH:,} samples, {data.games:,} games, loss {loss:.6f}", flush=True)
            network_file.save(student, output)
            reported = now
    network_file.save(student, output)
    print(f"{steps * BATCH:,} samples of {lessons.boards.added:,} positions, {data.games:,} games")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="training data, whose scores are not used")
    parser.add_argument("--teacher", type=Path, required=True, help="nn-1c0000000000.nnue")
    parser.add_argument("--output", type=Path, required=True, help="saved every minute")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--width", type=int, default=512, choices=range(128, 2049, 128))
    parser.add_argument("--threat-width", type=int, default=512, choices=range(128, 2049, 128))
    arguments = parser.parse_args()
    if arguments.threat_width > arguments.width:
        parser.error("--threat-width must not exceed --width")
    torch.backends.cuda.matmul.allow_tf32 = True
    try:
        teacher, data = Teacher(arguments.teacher), DataFile(arguments.data)
        student = Student(arguments.width, arguments.threat_width)
        train(student, teacher, data, 60 * arguments.minutes, arguments.output)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
