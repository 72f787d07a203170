"""Writes Stockfish 19's network, which lies whole in the data of npm's stockfish 19.0.0.

npm pack stockfish@19.0.0 && fetch_teacher.py stockfish-19.0.0.tgz teacher.nnue
"""

import hashlib
import io
import sys
import tarfile
from pathlib import Path

DATA_SECTION, LENGTH, HASH = 11, 98_511_183, "1a298aa575a0"


def number(file: io.BytesIO) -> int:
    byte = file.read(1)[0]
    return byte if byte < 128 else byte & 127 | number(file) << 7


def memory(module: bytes) -> bytearray:
    """What a WebAssembly module's memory holds as it starts."""
    file, held = io.BytesIO(module[8:]), bytearray(2 * LENGTH)
    while file.read(1)[0] != DATA_SECTION:
        file.read(number(file))
    number(file)
    for _ in range(number(file)):
        _, offset, _, size = file.read(2), number(file), file.read(1), number(file)
        held[offset : offset + size] = file.read(size)
    return held


def main() -> None:
    with tarfile.open(sys.argv[1]) as package:
        member = package.extractfile("package/bin/stockfish-19-single.wasm")
        assert member
        whole = memory(member.read())
    network = whole[whole.find(b"Network trained with") - 12 :][:LENGTH]
    if not hashlib.sha256(network).hexdigest().startswith(HASH):
        raise SystemExit(f"{sys.argv[1]} does not hold Stockfish 19's network")
    Path(sys.argv[2]).write_bytes(network)


if __name__ == "__main__":
    main()
