//! `bench` and `perft`.

use crate::support::Folder;

#[test]
fn bench_names_its_kernel_and_counts_the_same_nodes_every_time() {
    let [first, second] = [(); 2].map(|()| Folder::new().succeed("bench 5"));
    assert_eq!(first.rsplit_once(" nodes ").unwrap().0, second.rsplit_once(" nodes ").unwrap().0);
    assert!(first.lines().nth(50).unwrap().starts_with("kernel: ") && first.ends_with(" nps\n"));
}

#[test]
fn bench_against_itself_counts_the_same_nodes_and_gives_an_interval() {
    let result = Folder::new().json("bench 1 --against TABIYA --rounds 4 --hash 1");
    let (engines, interval) = (&result["engines"], &result["ratio_interval"]);
    assert!(
        engines[0]["nodes"] == engines[1]["nodes"] && engines[0]["nodes"].as_u64() > Some(100),
        "{result}"
    );
    assert!(
        [&interval[0], &result["ratio"], &interval[1]].map(|number| number.as_f64().unwrap()).is_sorted()
    );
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
    folder.refuse("bench 1 --threads 2 --hash 0", "Hash takes a whole number from 1");
    folder.refuse("bench 1 --against ./absent", "'./absent'");
    folder.refuse("frobnicate", "unrecognized subcommand 'frobnicate'");
}
