//! Which players are linked by their games.

/// For each node of a directed graph, the leader of its strongly connected component: of the nodes that it can
/// reach and be reached from. This is Kosaraju's algorithm, without recursion.
pub fn components(nodes: usize, edges: &[[usize; 2]]) -> Vec<usize> {
    let (mut forward, mut backward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for &[from, to] in edges {
        forward[from].push(to);
        backward[to].push(from);
    }
    let mut leaders = vec![None; nodes];
    for leader in postorder(forward).into_iter().rev() {
        let mut stack = vec![leader];
        while let Some(node) = stack.pop() {
            leaders[node].get_or_insert(leader);
            stack.append(&mut backward[node]);
        }
    }
    leaders.into_iter().flatten().collect()
}

/// The nodes in the order in which a depth-first search leaves them.
fn postorder(mut successors: Vec<Vec<usize>>) -> Vec<usize> {
    let mut seen = vec![false; successors.len()];
    let mut is_new = |&node: &usize| !std::mem::replace(&mut seen[node], true);
    let mut order = Vec::new();
    for root in 0..successors.len() {
        let mut path = Vec::from_iter(Some(root).filter(&mut is_new));
        while let Some(&node) = path.last() {
            match successors[node].pop() {
                Some(next) => path.extend(Some(next).filter(&mut is_new)),
                None => order.extend(path.pop()),
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_way_there_and_back_joins_nodes() {
        let leaders = components(7, &[[3, 0], [0, 1], [1, 2], [2, 0], [2, 4], [4, 5], [5, 4]]);
        let first_with_its_leader = |leader| leaders.iter().position(|other| other == leader).unwrap();
        assert_eq!(leaders.iter().map(first_with_its_leader).collect::<Vec<_>>(), [0, 0, 0, 3, 4, 4, 6]);
    }
}
