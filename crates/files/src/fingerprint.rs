//! The settings that a job's saved work depends on.

use std::fmt::{self, Display};

/// A longer value is kept only as its checksum.
const LONGEST_VALUE: usize = 24;
/// Stands before such a checksum.
const HASHED: char = '#';

/// Settings by name. Its text, such as `--nodes=100 --data=#1c291ca3`, is one line of ASCII without quotes, so
/// any file can hold it: a job saves that text with its work, and [checks](Self::check) it before resuming.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint(Vec<(&'static str, String)>);

impl Fingerprint {
    /// `name` is one word that the user knows, such as a flag. An empty value is a setting that was not given.
    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        let text = value.to_string();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-./:_".contains(c);
        if text.len() > LONGEST_VALUE || !text.chars().all(is_plain) {
            return self.with_checksum(name, crc32fast::hash(text.as_bytes()));
        }
        self.0.extend((!text.is_empty()).then_some((name, text)));
        self
    }

    pub fn with_optional(self, name: &'static str, value: Option<impl Display>) -> Self {
        self.with(name, value.map(|value| value.to_string()).unwrap_or_default())
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// For what is too large to show, such as the contents of a file.
    pub fn with_checksum(mut self, name: &'static str, checksum: u32) -> Self {
        self.0.push((name, format!("{HASHED}{checksum:08x}")));
        self
    }

    /// Compares these settings with the text of an earlier run's. The error names the first that differs.
    pub fn check(&self, saved: &str) -> Result<(), String> {
        let own = self.to_string();
        for (name, _) in settings(saved).chain(settings(&own)) {
            let [then, now] = [saved, &own].map(|text| settings(text).find(|setting| setting.0 == name));
            let difference = match (then, now) {
                _ if then == now => continue,
                (None, _) => format!("without {name}"),
                (Some((_, old)), None) if old.starts_with(HASHED) => format!("with {name}"),
                (Some((_, old)), _) if old.starts_with(HASHED) => format!("with a different {name}"),
                (Some((_, old)), _) => format!("with {name} {old}"),
            };
            return Err(format!("it was begun {difference}, and resuming needs the same settings"));
        }
        Ok(())
    }
}

fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_whitespace().filter_map(|setting| setting.split_once('='))
}

impl Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = self.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(nodes: Option<u32>, book: &str) -> Fingerprint {
        Fingerprint::default().with_optional("--nodes", nodes).with("--book", book)
    }

    #[test]
    fn the_setting_that_differs_is_named() {
        let saved = of(Some(100), "my \"book\"\n").to_string();
        assert!(saved.starts_with("--nodes=100 --book=#") && !saved.contains(['"', '\n']));
        assert_eq!(of(Some(100), "my \"book\"\n").check(&saved), Ok(()));
        for (now, saved, difference) in [
            (of(Some(200), "my \"book\"\n"), &saved[..], "with --nodes 100,"),
            (of(None, "my \"book\"\n"), &saved, "with --nodes 100,"),
            (of(Some(100), "your book"), &saved, "with a different --book,"),
            (of(Some(100), ""), &saved, "with --book,"),
            (of(Some(100), "mine"), "--nodes=100", "without --book,"),
        ] {
            assert!(now.check(saved).unwrap_err().contains(difference), "{difference}");
        }
    }
}
