//! `--engine` and `--each`, in the words of Cute Chess and fastchess, for `match` and `suite`.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};
use tabiya_core::text::{one_line, quote};
use tabiya_lab::arena::Contestant;
use tabiya_lab::referee::{EngineSpec, Pace};
use tabiya_record::parse_seconds;

const MAX_ENGINES: usize = 100;

/// The words of each `--engine`, and of `--each`. Clap's derive cannot keep occurrences apart.
pub struct Engines {
    engines: Vec<Vec<String>>,
    each: Vec<String>,
}

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let words = |name: &'static str| {
            Arg::new(name).long(name).value_name("WORD").num_args(0..).action(ArgAction::Append)
        };
        let help = "An engine: cmd=PATH (default: tabiya itself), name=NAME, arg=ARGUMENT, dir=FOLDER, proto=uci, ponder, \
                    restart=on, option.NAME=VALUE, and limits of its own: tc=CONTROL, st=SECONDS, nodes=N, depth=N, \
                    timemargin=MS";
        command.arg(words("engine").help(help)).arg(words("each").help("Words for every engine"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let groups = |name: &str| -> Vec<Vec<String>> {
            matches
                .get_occurrences(name)
                .into_iter()
                .flatten()
                .map(|words| words.cloned().collect())
                .collect()
        };
        Ok(Self { engines: groups("engine"), each: groups("each").concat() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl Engines {
    /// The engines, or tabiya alone if none is named. `common` has the limits that the flags set.
    pub fn contestants(&self, common: Pace) -> anyhow::Result<Vec<Contestant>> {
        ensure!(self.engines.len() <= MAX_ENGINES, "there are more than {MAX_ENGINES} engines");
        let engines = if self.engines.is_empty() { &[Vec::new()] } else { &self.engines[..] };
        engines.iter().map(|own| contestant(self.each.iter().chain(own), common)).collect()
    }
}

/// An engine's own limits replace the common ones, except that it keeps the common clock unless it has a time.
fn contestant<'a>(words: impl Iterator<Item = &'a String>, common: Pace) -> anyhow::Result<Contestant> {
    let mut found = Contestant {
        engine: EngineSpec::default(),
        pace: Pace { move_time: None, nodes: None, depth: None, ..common },
    };
    let mut has_own_limit = false;
    for word in words {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        apply(&mut found, key, value).with_context(|| format!("bad engine word {}", quote(word)))?;
        has_own_limit |= matches!(key, "st" | "nodes" | "depth") || key == "tc" && value != "inf";
    }
    if !has_own_limit {
        found.pace = Pace { time_control: found.pace.time_control, margin: found.pace.margin, ..common };
    }
    Ok(found)
}

fn apply(Contestant { engine, pace }: &mut Contestant, key: &str, value: &str) -> anyhow::Result<()> {
    match (key, value) {
        ("ponder", "" | "true" | "false") => engine.ponders = value != "false",
        (_, _) if let Some(name) = key.strip_prefix("option.") => {
            engine.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
            engine.options.push((name.into(), value.into()));
        }
        ("cmd" | "name" | "dir", "") => bail!("it needs a value"),
        ("cmd", _) => engine.program.path = Some(value.into()),
        ("name", _) => engine.name = Some(one_line(value)),
        ("arg", _) => engine.program.arguments.push(value.into()),
        ("dir", _) => engine.program.folder = Some(value.into()),
        ("proto", _) => ensure!(value.eq_ignore_ascii_case("uci"), "only uci is spoken"),
        ("restart", "on" | "off" | "auto") => engine.restarts = value == "on",
        ("restart", _) => bail!("it takes on or off"),
        ("timemargin", _) => {
            let ms: u32 = value.parse().ok().context("it needs a whole number of milliseconds")?;
            pace.margin = Some(Duration::from_millis(ms.into()));
        }
        ("tc", "inf") => pace.time_control = None,
        ("tc", _) => {
            (pace.time_control, pace.move_time) = (Some(value.parse().map_err(anyhow::Error::msg)?), None)
        }
        ("st", _) => {
            (pace.time_control, pace.move_time) =
                (None, Some(parse_seconds(value).map_err(anyhow::Error::msg)?))
        }
        ("nodes", _) => pace.nodes = Some(positive(value)?),
        ("depth", _) => pace.depth = Some(positive(value)?),
        _ => bail!(
            "the words are cmd=, name=, arg=, dir=, proto=, ponder, restart=, option.NAME=, tc=, st=, nodes=, \
             depth= and timemargin="
        ),
    }
    Ok(())
}

pub fn positive<T: FromStr + PartialOrd + Default>(text: &str) -> anyhow::Result<T> {
    text.parse()
        .ok()
        .filter(|number| *number > T::default())
        .ok_or_else(|| anyhow!("it needs a whole number above zero"))
}

/// The limits on a single search, as flags.
#[derive(clap::Args)]
pub struct MoveLimits {
    /// Milliseconds a move
    #[arg(long, value_name = "MS", value_parser = positive::<u32>)]
    movetime: Option<u32>,
    /// Nodes a move
    #[arg(long, value_name = "N", value_parser = positive::<u64>)]
    nodes: Option<u64>,
    /// Plies a move
    #[arg(long, value_name = "N", value_parser = positive::<u32>)]
    depth: Option<u32>,
    /// How long a move with no time limit may take before its engine is taken to hang [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    move_timeout: Option<Duration>,
}

impl MoveLimits {
    pub fn pace(&self) -> Pace {
        let move_time = self.movetime.map(|ms| Duration::from_millis(ms.into()));
        Pace {
            move_time,
            nodes: self.nodes,
            depth: self.depth,
            timeout: self.move_timeout,
            ..Pace::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(words: &[&str], common: Pace) -> anyhow::Result<Contestant> {
        contestant(words.iter().map(|word| word.to_string()).collect::<Vec<_>>().iter(), common)
    }

    #[test]
    fn an_engines_own_limit_replaces_the_common_one() {
        let common = Pace { depth: Some(2), time_control: "10+1".parse().ok(), ..Pace::default() };
        let pace = |words: &[&str]| read(words, common).unwrap().pace;
        assert_eq!(pace(&["name=x"]), common);
        assert_eq!(pace(&["nodes=9"]), Pace { nodes: Some(9), depth: None, ..common });
        assert_eq!(
            pace(&["st=0.5"]),
            Pace { move_time: Some(Duration::from_millis(500)), ..Pace::default() }
        );
        assert_eq!(pace(&["timemargin=50"]), Pace { margin: Some(Duration::from_millis(50)), ..common });
        assert_eq!(pace(&["tc=inf"]), Pace { time_control: None, ..common });
    }

    #[test]
    fn a_later_option_replaces_an_earlier_one_and_keeps_its_equals_signs() {
        let engine = read(&["option.Use NNUE=true", "option.use nnue=a=b"], Pace::default()).unwrap().engine;
        assert_eq!(engine.options, [("use nnue".to_owned(), "a=b".to_owned())]);
    }

    #[test]
    fn a_bad_word_is_quoted() {
        for word in [
            "cmd",
            "proto=xboard",
            "nodes=0",
            "tc=soon",
            "colour=red",
            "ponder=maybe",
            "restart=1",
            "timemargin=-1",
        ] {
            assert!(read(&[word], Pace::default()).unwrap_err().to_string().contains(word));
        }
    }
}
