//! Polyglot opening books: 16-byte entries, sorted by the position's key.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rand::seq::IndexedRandom;
use tabiya_core::game::{Random, Rules};

const ENTRY_BYTES: u64 = 16;
/// How many entries, spread over the file, must be in order for it to pass as a book.
const ENTRIES_CHECKED: u64 = 256;
/// More than any position has moves.
const MOST_ENTRIES: u64 = 1024;

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl Entry {
    /// In UCI's notation. Castling is the king taking its rook, which the rules accept.
    fn move_text(&self) -> String {
        let square =
            |bits: u16| [char::from(b'a' + (bits & 7) as u8), char::from(b'1' + (bits >> 3 & 7) as u8)];
        let promotion =
            [None, Some('n'), Some('b'), Some('r'), Some('q')].get(usize::from(self.mv >> 12 & 7)).copied();
        square(self.mv >> 6).into_iter().chain(square(self.mv)).chain(promotion.flatten()).collect()
    }
}

/// Read from the disk as needed, so a book may have any size.
pub struct Book {
    file: File,
    entries: u64,
}

impl Book {
    pub fn open(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 || !metadata.len().is_multiple_of(ENTRY_BYTES) {
            return Err(io::Error::other("it is cut short, or is not a Polyglot book"));
        }
        let book = Self { file: File::open(path)?, entries: metadata.len() / ENTRY_BYTES };
        let spread = (0..book.entries).step_by(book.entries.div_ceil(ENTRIES_CHECKED) as usize);
        let keys: Vec<u64> = spread.map(|place| Ok(book.entry(place)?.key)).collect::<io::Result<_>>()?;
        if keys.is_sorted() {
            Ok(book)
        } else {
            Err(io::Error::other("it is damaged, or is not a Polyglot book"))
        }
    }

    /// One of the position's legal book moves, each as likely as its weight says.
    pub fn choose<R: Rules>(&self, position: &R, random: &mut Random) -> Option<R::Move> {
        let (key, mut first, mut end) = (position.book_key(), 0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle).ok()?.key < key { first = middle + 1 } else { end = middle }
        }
        let entries = (first..first + MOST_ENTRIES)
            .map_while(|place| self.entry(place).ok().filter(|entry| entry.key == key));
        let moves: Vec<_> = entries
            .filter_map(|entry| Some((position.parse_move(&entry.move_text())?, entry.weight)))
            .collect();
        moves.choose_weighted(random, |&(_, weight)| u32::from(weight)).ok().map(|&(mv, _)| mv)
    }

    fn entry(&self, place: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(place * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let fields = u128::from_be_bytes(bytes);
        Ok(Entry { key: (fields >> 64) as u64, mv: (fields >> 48) as u16, weight: (fields >> 32) as u16 })
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use shakmaty::Square::{self, *};
    use shakmaty::zobrist::{Zobrist64, ZobristValue};
    use tabiya_core::game::chess::testing::{history, position};

    use super::*;

    fn open(entries: &[(u64, Square, Square, u16, u16)], cut: usize) -> io::Result<Book> {
        let pack = |&(key, from, to, promotion, weight): &(u64, Square, Square, u16, u16)| {
            let mv = promotion << 12 | (from as u16) << 6 | to as u16;
            (u128::from(key) << 64 | u128::from(mv) << 48 | u128::from(weight) << 32).to_be_bytes()
        };
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(file.path(), &entries.iter().flat_map(pack).collect::<Vec<_>>()[cut..])?;
        Book::open(file.path())
    }

    #[test]
    fn legal_moves_are_chosen_by_weight_and_no_other_ever_is() {
        let chess = position("4k3/P7/8/8/8/8/8/4K2R w K");
        let key = chess.key();
        let entries = [
            (key - 1, E1, E2, 0, 99),
            (key, E1, H1, 0, 3),
            (key, A7, A8, 1, 1),
            (key, A1, A2, 0, 99),
            (key, H1, H2, 0, 0),
            (key + 1, E1, D1, 0, 99),
        ];
        let (book, mut random) = (open(&entries, 0).unwrap(), Random::seed_from_u64(1));
        let chosen: Vec<_> =
            (0..400).map(|_| chess.move_text(book.choose(&chess, &mut random).unwrap())).collect();
        let [castling, promotion] =
            ["e1g1", "a7a8n"].map(|text| chosen.iter().filter(|&found| found == text).count());
        assert!((270..330).contains(&castling) && castling + promotion == 400, "{castling} {promotion}");
        assert_eq!(book.choose(&position("startpos"), &mut random), None);
    }

    #[test]
    fn an_en_passant_file_counts_if_a_pawn_stands_ready_though_it_is_pinned() {
        let pinned = history("startpos", "e2e4 e7e5 f2f4 e5f4 e4e5 d8e7 g1f3 d7d5").position().clone();
        let file_d = Zobrist64::zobrist_for_en_passant_file(shakmaty::File::D).0;
        let book = open(&[(pinned.key() ^ file_d, D2, D4, 0, 1)], 0).unwrap();
        assert_eq!(book.choose(&pinned, &mut Random::seed_from_u64(1)), pinned.parse_move("d2d4"));
        // Two of the keys that the format's description gives: with no pawn ready, and with one.
        let key = |moves| history("startpos", moves).position().book_key();
        assert_eq!(["e2e4", "e2e4 d7d5 e4e5 f7f5"].map(key), [0x823c_9b50_fd11_4196, 0x22a4_8b5a_8e47_ff78]);
    }

    #[test]
    fn a_cut_or_unsorted_file_is_refused() {
        assert!(open(&[(1, E2, E4, 0, 1), (2, E2, E4, 0, 1)], 3).is_err());
        assert!(open(&[(2, E2, E4, 0, 1), (1, E2, E4, 0, 1)], 0).is_err());
    }
}
