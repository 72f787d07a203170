//! Keeps `page/types.d.ts` the same as the structs of the questions and answers.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::{analysis, coach, files, halves, library, people, played, scene, thinking};

/// TypeScript for some types, and for all that they are made of.
#[derive(Default)]
pub struct Declarations(BTreeMap<String, String>);

impl Declarations {
    pub fn add<T: TS + 'static>(&mut self) -> &mut Self {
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
    library::declare(&mut all);
    coach::declare(&mut all);

    let command = "TABIYA_WRITE_TYPES=1 cargo test --lib types";
    let head =
        format!("// Generated from the server's structs by `{command}`.\n// Times are in milliseconds.\n");
    let text = all.0.into_values().fold(head, |text, one| format!("{text}\n{one}"));
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page/types.d.ts");
    if std::env::var_os("TABIYA_WRITE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "types.d.ts is out of date: run `{command}`");
}
