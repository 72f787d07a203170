"""Fails if source files import each other in a circle: the Rust of each crate, and the page's scripts.

A name counts as coming from the file that defines it, through any `pub use`. Tests, and the imports of types in
JSDoc, do not count. Neither does a module's own `mod.rs`, which holds what its files share and also drives them.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Graph = dict[Path, set[Path]]
HUBS = ("mod.rs", "lib.rs", "main.rs")


def code(file: Path) -> str:
    return re.sub(
        r"//.*", "", file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    )


def expand(tree: str) -> Iterator[list[str]]:
    """The paths of a use tree such as `a::{b, c::{d, e}}`."""
    if group := re.search(r"((?:\w+::)*)\{([^{}]*)\}", tree):
        names = ",".join(group[1] + name.strip() for name in group[2].split(",") if name.strip())
        yield from expand(tree[: group.start()] + names + tree[group.end() :])
    else:
        yield from (path.split(" as ")[0].strip().split("::") for path in tree.split(","))


def child(module: Path, name: str) -> Path | None:
    candidates = (
        [module.with_name(f"{name}.rs"), module.parent / name / "mod.rs"]
        if module.name in HUBS
        else []
    )
    return next((file for file in candidates if file.exists() and name.islower()), None)


def hub(folder: Path) -> Path:
    return next(folder / name for name in HUBS if (folder / name).exists())


def definer(module: Path, path: list[str], root: Path) -> Path:
    """The file that a path leads to from a module. One that leaves the crate stays at the module."""
    if not path:
        return module
    first, rest = path[0], path[1:]
    if first == "crate":
        return definer(hub(root), rest, root)
    if first == "super":
        return definer(
            hub(module.parent.parent if module.name in HUBS else module.parent), rest, root
        )
    if inner := child(module, first):
        return definer(inner, rest, root)
    for tree in re.findall(r"\buse ([^;]+);", code(module)) if module.name in HUBS else []:
        for used in expand(tree):
            if used[-1] == first and used != path[:1]:
                return definer(module, used + rest, root)
    return module


def rust(root: Path) -> Graph:
    graph: Graph = {}
    for file in root.rglob("*.rs"):
        if file.name in (*HUBS, "tests.rs", "testing.rs"):
            continue
        text = code(file)
        trees = re.findall(r"\buse ([^;]+);", text) + re.findall(
            r"\b(?:crate|super)(?:::\w+)+", text
        )
        paths = (path for tree in trees for path in expand(tree) if path[0] in ("crate", "super"))
        graph[file] = {definer(file, path, root) for path in paths} - {file}
    return graph


def scripts(root: Path) -> Graph:
    def imports(file: Path) -> set[Path]:
        names = re.findall(r'(?m)^import [^"]*"([^"]+)"', file.read_text(encoding="utf-8"))
        return {(file.parent / name).resolve() for name in names}

    return {file.resolve(): imports(file) for file in root.rglob("*.js")}


def main() -> int:
    status = 0
    for graph in [
        *map(rust, [Path("src"), *Path("crates").glob("*/src")]),
        scripts(Path("crates/board/page")),
    ]:
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            print("a circle of imports:", " <- ".join(map(str, error.args[1])))
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
