//! The `tabiya` program.

fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(tabiya::cli::run(std::env::args_os().collect()))
}
