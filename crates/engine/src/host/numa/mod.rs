//! NUMA nodes: the parts of a large machine that each have memory of their own, and reach the others' slowly.

#[cfg(any(target_os = "linux", windows))]
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;

/// The CPUs of one node that this process may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumaNode(Vec<usize>);

/// The nodes that so many threads are bound to, each with its share of them. `None` leaves it to the system
/// to place them.
pub fn distribute(threads: usize) -> Vec<(Option<NumaNode>, usize)> {
    shares(if threads > 1 { system::nodes() } else { Vec::new() }, threads)
}

/// Threads that take under half of the machine stay free. Several such engines may run at once, as in a match, and
/// they would all choose the same nodes.
fn shares(nodes: Vec<NumaNode>, threads: usize) -> Vec<(Option<NumaNode>, usize)> {
    let all_cpus: usize = nodes.iter().map(|node| node.0.len()).sum();
    if nodes.len() < 2 || 2 * threads < all_cpus {
        return vec![(None, threads)];
    }
    let mut cpus = 0;
    let with_share = |node: NumaNode| {
        let placed = threads * cpus / all_cpus;
        cpus += node.0.len();
        (Some(node), threads * cpus / all_cpus - placed)
    };
    nodes.into_iter().map(with_share).filter(|&(_, share)| share > 0).collect()
}

impl NumaNode {
    /// Keeps the calling thread on this node.
    pub fn bind(&self) {
        system::bind(self);
    }

    /// Does `work` on this node. Memory lies on the node that first writes to it.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, || {
                self.bind();
                work()
            })?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    use super::NumaNode;

    pub fn nodes() -> Vec<NumaNode> {
        Vec::new()
    }

    pub fn bind(_: &NumaNode) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bound(sizes: &[usize], threads: usize) -> Vec<usize> {
        let nodes = sizes.iter().map(|&size| NumaNode(vec![0; size])).collect();
        shares(nodes, threads).into_iter().filter_map(|(node, share)| node.and(Some(share))).collect()
    }

    #[test]
    fn threads_are_shared_out_by_the_nodes_sizes() {
        assert_eq!(bound(&[64, 64], 64), [32, 32]);
        assert_eq!(bound(&[64, 64], 127), [63, 64]);
        assert_eq!(bound(&[48, 16], 128), [96, 32]);
        assert_eq!(bound(&[1, 7], 4), [4]);
    }

    #[test]
    fn threads_stay_free_on_one_node_and_on_a_small_part_of_the_machine() {
        assert_eq!(bound(&[64], 64), []);
        assert_eq!(bound(&[64, 64], 63), []);
    }
}
