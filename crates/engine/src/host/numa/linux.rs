//! Linux's NUMA nodes.

use std::path::PathBuf;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::NumaNode;

pub fn nodes() -> Vec<NumaNode> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    let node = |folder: PathBuf| {
        let belongs = |&cpu: &usize| allowed.is_set(cpu) && folder.join(format!("cpu{cpu}")).exists();
        NumaNode((0..CpuSet::MAX_CPU).filter(belongs).collect())
    };
    let entries = std::fs::read_dir("/sys/devices/system/node").into_iter().flatten().flatten();
    entries.map(|entry| node(entry.path())).filter(|node| !node.0.is_empty()).collect()
}

pub fn bind(node: &NumaNode) {
    let mut cpus = CpuSet::new();
    node.0.iter().for_each(|&cpu| cpus.set(cpu));
    // A thread that the system refuses to bind is only slower.
    let _ = sched_setaffinity(None, &cpus);
}
