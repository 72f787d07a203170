//! Keeps the page's types and constants the same as the server's.

use std::collections::BTreeMap;

use tabiya_core::human;
use tabiya_engine::Level;
use tabiya_record::PLACEHOLDERS;
use tabiya_study::coach::practice::{
    Hint, LoadedSet, Plea, Practice, PuzzleChoice, PuzzleLine, Revealed, TryAnswer,
};
use tabiya_study::coach::reviewer::{Assessment, ReviewProgress, ReviewState};
use tabiya_study::coach::standing::OwnRating;
use tabiya_study::library::{
    Account, Collection, Continuation, Imported, Listing, OWN_NAME, OwnNames, Player, Restored, Saved,
};
use tabiya_study::opponent::{Dossier, SparMove};
use tabiya_study::repertoire::{Added, Deviation, Drill, DrillAnswer, Fault, Gaps, RepertoireSize};
use ts_rs::{Config, TS, TypeVisitor};

use super::{analysis, files, halves, library, people, played, preparation, scene, thinking};

/// TypeScript for some types, and for all that they are made of.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl Declarations {
    fn add<T: TS + 'static>(&mut self) -> &mut Self {
        self.visit::<T>();
        self
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() {
            let (name, text) = (T::ident(&config), T::decl(&config));
            let text = format!("{}export {text}\n", T::docs().unwrap_or_default());
            if let Some(known) = self.0.insert(name.clone(), text.clone()) {
                return assert_eq!(known, text, "two types are named {name}");
            }
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn the_pages_types_are_those_of_the_server() {
    let mut all = Declarations::default();
    all.add::<scene::Toss>().add::<scene::Start>().add::<scene::Composition>().add::<scene::Scene>();
    all.add::<scene::Attempt>().add::<scene::Advice>().add::<played::Ply>();
    all.add::<halves::Standing>().add::<halves::Scored>();
    all.add::<files::Contents>().add::<files::Sheet>().add::<files::Text>();
    all.add::<thinking::Turn>().add::<thinking::Choice>().add::<thinking::Offer>().add::<thinking::Reply>();
    all.add::<thinking::Study>().add::<thinking::Lines>().add::<people::Poll>().add::<people::LikelyMove>();
    all.add::<analysis::Order>().add::<analysis::Finding>();
    all.add::<library::Wanted>().add::<library::Opened>().add::<library::Page>().add::<library::Progress>();
    all.add::<Saved>()
        .add::<Listing>()
        .add::<Continuation>()
        .add::<Player>()
        .add::<Imported>()
        .add::<Restored>();
    all.add::<ReviewState>()
        .add::<ReviewProgress>()
        .add::<Assessment>()
        .add::<LoadedSet>()
        .add::<OwnRating>();
    all.add::<PuzzleChoice>().add::<Practice>().add::<PuzzleLine>().add::<TryAnswer>().add::<Revealed>();
    all.add::<Plea>().add::<Hint>();
    all.add::<Collection>().add::<OwnNames>().add::<Account>();
    all.add::<preparation::Book>().add::<preparation::Recall>().add::<preparation::BookLine>();
    all.add::<preparation::BookMoves>().add::<preparation::Sparring>().add::<RepertoireSize>().add::<Added>();
    all.add::<Fault>().add::<Gaps>().add::<Deviation>().add::<Drill>().add::<DrillAnswer>();
    all.add::<Dossier>().add::<SparMove>();

    let head = "// Times are in milliseconds.\n".to_owned();
    keep("types.d.ts", &all.0.into_values().fold(head, |text, one| format!("{text}\n{one}")));
}

#[test]
fn the_pages_constants_are_those_of_the_server() {
    let [human, engine] = [human::RATINGS, Level::RATINGS].map(|range| [*range.start(), *range.end()]);
    let text = format!(
        "/** The lowest and the highest rating of each style. */\n\
         export const RATINGS = {{ human: {human:?}, engine: {engine:?} }};\n\
         /** What a tag is filled with when nothing is known. */\n\
         export const PLACEHOLDERS = {PLACEHOLDERS:?};\n\
         /** The collection of the user's own games. */\n\
         export const OWN_GAMES = {OWN_NAME:?};"
    );
    keep("server/constants.js", &text);
}

fn keep(name: &str, text: &str) {
    let command = "TABIYA_WRITE_TYPES=1 cargo test -p tabiya-board the_pages";
    let text = format!("// Generated from the server's code by `{command}`.\n{text}");
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let path = format!("{}/page/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("TABIYA_WRITE_TYPES").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap();
    assert!(found == text, "{name} is out of date: run `{command}`");
}
