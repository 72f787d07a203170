//! Each tab's analysis: a WebSocket, and behind it a thread with an engine.
//!
//! The page keeps the socket open even while it analyses nothing, and so learns at once if the server goes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::routing::{MethodRouter, get};
use crossbeam::channel::{Receiver, never, select, unbounded};
use tokio::sync::{Semaphore, watch};

use crate::{Analyst, Finding, Refusal};

/// That analyse at once.
pub const MOST_TABS: usize = 8;
/// The least time between two findings.
const PACE: Duration = Duration::from_millis(80);

/// Analysis lasts in `file`, if there is one.
pub fn route(engines: &Arc<Semaphore>, file: Option<PathBuf>) -> MethodRouter {
    let engines = engines.clone();
    get(move |upgrade: WebSocketUpgrade| async {
        upgrade.max_message_size(1 << 20).on_upgrade(|socket| converse(socket, engines, file))
    })
}

/// Passes orders to a thread and its latest finding back, until the socket closes. That ends the thread too.
async fn converse(mut socket: WebSocket, engines: Arc<Semaphore>, file: Option<PathBuf>) {
    let ((send, orders), (findings, mut found)) = (unbounded(), watch::channel(Finding::default()));
    std::thread::spawn(move || work(Analyst::new(file), &engines, &orders, &findings));
    let mut next = tokio::time::Instant::now();
    loop {
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => drop(send.send(text.to_string())),
                Some(Ok(_)) => {}
                _ => return,
            },
            Ok(()) = async { tokio::time::sleep_until(next).await; found.changed().await } => {
                let text = serde_json::to_string(&*found.borrow_and_update()).unwrap_or_default();
                if socket.send(Message::text(text)).await.is_err() {
                    return;
                }
                next = tokio::time::Instant::now() + PACE;
            }
        }
    }
}

fn work(
    mut analyst: Analyst,
    engines: &Semaphore,
    orders: &Receiver<String>,
    findings: &watch::Sender<Finding>,
) {
    let mut permit = None;
    loop {
        select! {
            recv(orders) -> order => {
                let Ok(order) = order else { return };
                let admit = || {
                    let busy = |_| Refusal(format!("the limit is {MOST_TABS} tabs that analyse at once"));
                    engines.try_acquire().map(|granted| permit = Some(granted)).map_err(busy)
                };
                // Someone who holds an arrow key down has passed all but the last position.
                analyst.obey(&orders.try_iter().last().unwrap_or(order), admit);
                permit.take_if(|_| !analyst.has_engine());
            }
            recv(analyst.reports().unwrap_or_else(never)) -> report => analyst.hear(report.ok()),
        }
        if let Some(finding) = analyst.news() {
            findings.send_replace(finding.clone());
        }
    }
}
