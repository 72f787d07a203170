//! `tabiya play`

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;

use anyhow::anyhow;
use tabiya_study::library::random_token;

use super::library::Location;
use super::progress::say;

/// Play and study in the browser: chess, Chess960, Turf Wars or Tri-D chess
#[derive(clap::Args)]
pub struct Arguments {
    /// The port to listen on, or 0 for any that is free
    #[arg(long, value_name = "N", default_value_t = 7464)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Change the secret in the address, so that the old address no longer reaches the library
    #[arg(long)]
    new_secret: bool,
    #[command(flatten)]
    library: Location,
}

pub fn run(&Arguments { port, no_open, new_secret, ref library }: &Arguments) -> anyhow::Result<ExitCode> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("port {port} is in use, perhaps by another `tabiya play`; choose another with --port")
        }
        _ => anyhow!("cannot listen on port {port}: {cause}"),
    })?;
    if new_secret {
        library.forget_secret()?;
    }
    let library = library.open()?;
    let address = format!("http://{}/{}/", listener.local_addr()?, library.secret());
    writeln!(io::stdout(), "{address}")?;
    say(format_args!("The board is at that address until you press Ctrl-C."));
    // Any user can read a browser's arguments in the list of processes, so it gets an address that works only once.
    let ticket = (!no_open).then(random_token).transpose()?;
    if let Some(ticket) = &ticket
        && let Err(cause) = open::that_detached(format!("http://{}/open/{ticket}", listener.local_addr()?))
    {
        say(format_args!("warning: cannot open a browser: {cause}"));
    }
    tabiya_board::serve(listener, &library, ticket)?;
    Ok(ExitCode::SUCCESS)
}
