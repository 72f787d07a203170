//! The files of games that commands read, and `--encoding`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use crossbeam::channel;
use tabiya_files::FileError;
use tabiya_record::{Encoding, Flaw, RawGame, each_file, pgn_games};

/// Games that are read ahead of their use.
const GAMES_AHEAD: usize = 64;

#[derive(clap::Args, Clone, Copy)]
pub struct Decoding {
    /// The encoding of the text, such as windows-1252 or windows-1251
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    pub encoding: Encoding,
}

/// A game, or what is wrong with it, and the file that it is in.
pub type Found = (Arc<Path>, Result<RawGame, Flaw>);

/// The games in some files, archives and folders, which another thread reads. An error is the last item.
pub fn games(
    paths: &[PathBuf],
    encoding: Encoding,
) -> impl Iterator<Item = Result<Found, FileError>> + use<> {
    let (paths, (sender, found)) = (paths.to_vec(), channel::bounded(GAMES_AHEAD));
    thread::spawn(move || {
        let read = paths.iter().try_for_each(|path| {
            each_file(path, encoding, &mut |name, lines| {
                let file = Arc::<Path>::from(name);
                let sent = pgn_games(lines).try_for_each(|game| sender.send(Ok((file.clone(), game))).ok());
                sent.ok_or_else(|| FileError::new(name, "no more games are wanted"))
            })
        });
        read.or_else(|cause| sender.send(Err(cause))).ok()
    });
    found.into_iter()
}
