//! Play White against a club player, with moves such as `e2e4`: `cargo run --example opponent --no-default-features`.

use tabiya::{Engine, Limits, Report};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut engine, mut game) = (Engine::new()?, String::new());
    engine.set_option("Style", "human")?;
    engine.set_option("UCI_Elo", "1500")?;
    for typed in std::io::stdin().lines() {
        let tried = format!("{game} {}", typed?);
        if let Err(cause) = engine.set_position(None, &tried.split_whitespace().collect::<Vec<_>>()) {
            eprintln!("{cause}");
            continue;
        }
        let last = engine.search(&Limits { depth: Some(10), ..Limits::default() })?.reports().last();
        let Some(Report::Best { best: Some(reply), .. }) = last else { break };
        println!("{reply}");
        game = format!("{tried} {reply}");
    }
    Ok(())
}
