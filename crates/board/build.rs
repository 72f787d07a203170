//! The page's files are embedded, so a change to one needs a new build.

fn main() {
    println!("cargo::rerun-if-changed=page");
}
