"""Trains chess networks on a GPU, all on one stream of positions that Stockfish 19's network scores.

train-network.sh runs this, and docs/training.md gives the method.
"""

import argparse
import os
import shlex
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import network_file
import torch
from kernels import Batch
from student import Lesson, Shape, Student, expectation
from supply import Supply, boards_of, read_samples
from teacher import Teacher

WARM_UP_STEPS = 300
# The rate holds, and then falls to nothing over this share of the time.
DECAYING_SHARE = 0.9
# The steps from one use of a board to the next.
USE_INTERVAL = 1000


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "courses",
        nargs="+",
        metavar="OUTPUT:START:RATE:EVERY",
        help="a network to train: its file; a network to go on from, or a width and inputs such as 512,links or 256,relations; its learning rate; and in one of how many steps it takes part",
    )
    parser.add_argument("--teacher", type=Path, required=True)
    parser.add_argument("--datagen", required=True, help="the command, with its --openings")
    parser.add_argument("--validation", type=Path, required=True, help="a file that datagen wrote")
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--batch", type=int, default=131072, help="the boards scored in a step")
    parser.add_argument("--uses", type=int, default=4, help="how often a board is learned from")
    parser.add_argument("--decay", type=float, default=0.04)
    parser.add_argument(
        "--hints", type=float, default=0.1, help="their weight in the loss at the start"
    )
    parser.add_argument(
        "--hints-until", type=float, default=0.6, help="the share of the time by which it has faded"
    )
    parser.add_argument("--reports", type=int, default=10)
    parser.add_argument("--capacity", type=int, default=1 << 28, help="positions held on the GPU")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


@dataclass
class Course:
    path: Path
    student: Student
    rate: float
    every: int  # It takes part in one step of so many.
    lessons: deque[Lesson] = field(default_factory=deque)  # The newest first.

    @staticmethod
    def parse(text: str) -> "Course":
        output, start, rate, every = text.split(":")
        width, *words = start.split(",")
        if not width.isdigit():
            student = network_file.load(Path(start))
        elif int(width) % 128 or not {"links", "relations"}.issuperset(words):
            raise ValueError(f"'{start}' is not a multiple of 128, followed by links or relations")
        else:
            student = Student(Shape(int(width), "links" in words, "relations" in words))
        return Course(Path(output), student, float(rate), int(every))

    def due(self, newest: Lesson, uses: int) -> list[Lesson]:
        """It, and the older ones whose turn has come again."""
        self.lessons.appendleft(newest)
        if len(self.lessons) > uses * USE_INTERVAL:
            self.lessons.pop()
        return [self.lessons[use * len(self.lessons) // uses] for use in range(uses)]


def take_step(
    options: argparse.Namespace, supply: Supply, courses: list[Course], progress: float
) -> None:
    relations = any(course.student.shape.relations for course in courses)
    hinted = options.hints * min(1, 1.5 * (1 - progress / options.hints_until))
    batch, scored = supply.score(options.batch, relations, hinted > 0)
    for course in courses:
        for lesson in course.due(course.student.choose(batch, scored), options.uses):
            course.student.learn(lesson, hinted)
        share = min((course.student.steps + 1) / WARM_UP_STEPS, 1, (1 - progress) / DECAYING_SHARE)
        course.student.descend(course.rate * share, options.decay, progress)


def train(options: argparse.Namespace, courses: list[Course], supply: Supply) -> None:
    size = options.batch * options.uses
    test = Batch.of(boards_of(read_samples(options.validation)), with_relations=True)
    answers = expectation(supply.teacher.judge(test)[0])
    # The clock starts once there are positions.
    supply.draw(options.batch)

    start, step = time.monotonic(), 0
    for report in range(1, options.reports + 1):
        while (progress := (time.monotonic() - start) / options.seconds) < report / options.reports:
            take_step(
                options,
                supply,
                [course for course in courses if step % course.every == 0],
                progress,
            )
            step += 1
        print(f"{progress:4.0%}, {supply.sources.added / 1e6:.0f}M found;", end="")
        for course in courses:
            loss = (expectation(course.student.evaluate(test)) - answers).square().mean()
            print(
                f" {course.path.stem} {course.student.steps * size / 1e9:.2f}G {loss:.6f};", end=""
            )
            network_file.save(course.student, course.path)
        print(flush=True)


def main() -> None:
    options = parse()
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    try:
        courses, teacher = (
            [Course.parse(text) for text in options.courses],
            Teacher(options.teacher),
        )
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {error}") from None
    workers = max(1, len(os.sched_getaffinity(0)) - 2)
    supply = Supply(
        teacher, shlex.split(options.datagen), workers, options.seed * 1_000_000, options.capacity
    )
    try:
        train(options, courses, supply)
    finally:
        supply.stopping = True


if __name__ == "__main__":
    main()
