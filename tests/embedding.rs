//! The crate as a program that embeds it uses it.

use tabiya::{Engine, Limits, Report};

#[test]
fn a_search_on_the_callers_thread_is_the_same_search_and_needs_a_limit() {
    let limits = Limits { depth: Some(8), ..Limits::default() };
    let outcomes = [Engine::search, Engine::search_here].map(|search| {
        let mut engine = Engine::new().unwrap();
        engine.set_position(None, &["e2e4", "c7c5"]).unwrap();
        let search = search(&mut engine, &limits).unwrap();
        let line =
            |report| if let Report::Line(line) = report { Some((line.nodes, line.moves)) } else { None };
        search.reports().filter_map(line).last().unwrap()
    });
    assert_eq!(outcomes[0], outcomes[1]);
    assert!(Engine::new().unwrap().search_here(&Limits::default()).is_err());
}
