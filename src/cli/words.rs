//! The `key=value` words that follow a flag, as in Cute Chess and fastchess.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, bail};
use tabiya_core::text::quote;

/// The words that have not been taken yet.
pub struct Words {
    flag: &'static str,
    left: Vec<String>,
    /// How those that were asked for are written.
    known: Vec<String>,
}

impl Words {
    pub fn new(flag: &'static str, words: impl IntoIterator<Item = String>) -> Self {
        Self { flag, left: words.into_iter().collect(), known: Vec::new() }
    }

    /// The file that the first word or `file=` names, and the other words.
    pub fn after_file(flag: &'static str, given: &[OsString]) -> anyhow::Result<(PathBuf, Self)> {
        let mut words = Self::new(flag, given.iter().map(|word| word.to_string_lossy().into()));
        let path = match (words.take("file", "FILE")?, given.first()) {
            (Some(path), _) => path,
            (None, Some(first)) => {
                words.left.remove(0);
                first.into()
            }
            (None, None) => bail!("{flag} needs a file"),
        };
        Ok((path, words))
    }

    /// The value of the last word with this key. `form` stands for it in messages.
    pub fn take<T: FromStr>(&mut self, key: &str, form: &str) -> anyhow::Result<Option<T>> {
        self.read(key, form, |value| value.parse().ok())
    }

    /// The same, for one of a few names.
    pub fn choose<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> anyhow::Result<Option<T>> {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        self.read(key, &names.join("|"), |value| {
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value)).map(|&(_, choice)| choice)
        })
    }

    pub fn switch(&mut self, key: &str) -> anyhow::Result<Option<bool>> {
        self.choose(key, &[("true", true), ("false", false)])
    }

    /// Refuses any word that was not taken.
    pub fn finish(self) -> anyhow::Result<()> {
        let Some(word) = self.left.first() else { return Ok(()) };
        bail!("{}: bad word {}; it takes {}", self.flag, quote(word), self.known.join(" "))
    }

    fn read<T>(
        &mut self,
        key: &str,
        form: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> anyhow::Result<Option<T>> {
        let (flag, prefix) = (self.flag, format!("{key}="));
        self.known.push(format!("{prefix}{form}"));
        self.left.extract_if(.., |word| word.starts_with(&prefix)).try_fold(None, |_, word| {
            let value = parse(word[prefix.len()..].trim());
            value
                .map(Some)
                .with_context(|| format!("{flag}: bad word {}; it takes {prefix}{form}", quote(&word)))
        })
    }
}
