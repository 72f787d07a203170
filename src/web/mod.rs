//! The board in the browser: a local server, and the page that it embeds.
//!
//! The server keeps no game. The page stores its own, and sends it with each question.

mod assets;
mod game;
mod guard;
mod halves;
mod routes;
mod saving;
mod thinking;

use std::io;
use std::net::TcpListener;

/// Answers requests until the process ends. The listener must be on a loopback address.
pub fn serve(listener: TcpListener) -> io::Result<()> {
    let guard = axum::middleware::from_fn_with_state(listener.local_addr()?.port(), guard::admit);
    let site = assets::routes().nest("/api", routes::routes()).layer(guard);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, site).await })
}

/// Why a question has no answer, in words for the player.
#[derive(Debug)]
struct Refusal(String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

type Answer = Result<serde_json::Value, Refusal>;
