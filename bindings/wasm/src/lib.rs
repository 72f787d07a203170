//! tabiya in WebAssembly. `js/runtime.js` is the other end of these exports and imports.
//!
//! Messages go both ways as a kind, a number and some bytes. Searches are jobs, which the embedder pauses so that it can
//! go on sending messages and fetching answers.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

mod embedder;
#[cfg_attr(feature = "site", path = "site/mod.rs")]
#[cfg_attr(not(feature = "site"), path = "engine.rs")]
mod service;

use std::cell::RefCell;

use service::Service;
use tabiya_engine::host;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static SERVICE: RefCell<Service> = {
        embedder::install();
        RefCell::default()
    };
}

/// Where the next message's bytes are to be put.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn receive(kind: u32, number: u32) {
    SERVICE.with_borrow_mut(|service| service.receive(kind, number, INPUT.take()));
}

/// Sends what there is to send, and says whether a job waits. `is_busy` says that one is paused.
#[unsafe(no_mangle)]
extern "C" fn poll(is_busy: bool) -> bool {
    SERVICE.with_borrow_mut(|service| service.poll(is_busy));
    host::has_job()
}

#[unsafe(no_mangle)]
extern "C" fn work() {
    host::run_job();
}
