//! `bench` and `perft`.

use crate::support::Folder;

#[test]
fn bench_names_its_kernel_and_counts_the_same_nodes_every_time() {
    let [first, second] = [(); 2].map(|()| Folder::new().succeed("bench 5"));
    assert_eq!(first.rsplit_once(" nodes ").unwrap().0, second.rsplit_once(" nodes ").unwrap().0);
    assert!(first.lines().nth(50).unwrap().starts_with("kernel: ") && first.ends_with(" nps\n"));
}

#[test]
fn perft_counts_chess_and_chess960() {
    let total = |line: &str| Folder::new().succeed(line).lines().last().unwrap().to_owned();
    assert_eq!(total("perft 4"), "Nodes searched: 197281");
    assert_eq!(total("perft 0"), "Nodes searched: 1");
    // No move gives these two checks, so UCI refuses the position, but it has moves to count.
    assert_eq!(total("perft 1 --fen B7/8/8/8/2K5/5k2/8/7B~b"), "Nodes searched: 6");
    // Two pawn moves, three of the king, and castling, which ordinary chess would not allow.
    assert_eq!(total("perft 1 --fen 4k3/8/8/8/8/8/P7/RK6~w~A"), "Nodes searched: 6");
}

#[test]
fn bad_arguments_are_named() {
    let folder = Folder::new();
    folder.refuse("perft 2 --fen 8/8/8/8/8/8/8/8~w", "king is missing");
    folder.refuse("bench 0", "invalid value '0' for '[DEPTH]'");
    folder.refuse("frobnicate", "unrecognized subcommand 'frobnicate'");
}
