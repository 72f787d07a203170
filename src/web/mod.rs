//! The board in the browser: a local server, and the page that it embeds.
//!
//! A question about a game carries the game with it. Only the routes of the library keep anything.

mod analysis;
mod assets;
mod coach;
#[cfg(test)]
mod declarations;
mod files;
mod flat;
mod guard;
mod halves;
mod library;
mod people;
mod played;
mod routes;
mod scene;
mod thinking;
mod verdict;

use std::io;
use std::net::TcpListener;

use crate::library::Library;

/// Answers requests until the process ends. The listener must be on a loopback address.
///
/// The site stands twice: at the root without the user's files, and whole under the path `/SECRET/`. The first
/// visitor to `/open/TICKET` is sent there.
pub fn serve(listener: TcpListener, library: &Library, ticket: Option<String>) -> io::Result<()> {
    let guard = axum::middleware::from_fn_with_state(listener.local_addr()?.port(), guard::admit);
    let site = routes::site(library, ticket).layer(guard);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        // Without this, a small answer can wait 40 ms for the last one to be acknowledged.
        let listener =
            axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |stream| {
                let _ = stream.set_nodelay(true);
            });
        axum::serve(listener, site).await
    })
}

/// Why a question has no answer, in words for the player.
#[derive(Debug)]
struct Refusal(String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

type Answer<T> = Result<T, Refusal>;
