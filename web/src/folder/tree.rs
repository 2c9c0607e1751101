//! The paths of a folder's files, as a tree.

use yew::AttrValue;

#[derive(PartialEq, Eq)]
pub(super) struct Tree {
    /// From top to bottom, with every folder expanded. In each folder, its folders come before its files.
    pub(super) nodes: Vec<Node>,
    /// The index of each file's node.
    pub(super) node_of_file: Vec<usize>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Node {
    pub(super) label: AttrValue,
    /// From 0.
    pub(super) depth: usize,
    pub(super) parent: Option<usize>,
    /// The index after its last descendant.
    pub(super) end: usize,
    /// The index of its file. A folder has none.
    pub(super) file: Option<usize>,
}

/// One name in a path. The order of the fields is the order of the tree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step<'a> {
    is_file: bool,
    name: &'a str,
}

fn steps_of(path: &str) -> Vec<Step<'_>> {
    let mut steps: Vec<_> = path.split('/').map(|name| Step { is_file: false, name }).collect();
    if let Some(last) = steps.last_mut() {
        last.is_file = true;
    }
    steps
}

impl Tree {
    pub(super) fn new<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<(Vec<Step>, usize)> = paths.map(steps_of).zip(0..).collect();
        sorted.sort();

        let mut nodes: Vec<Node> = Vec::new();
        let mut node_of_file = vec![0; sorted.len()];
        // The nodes along the previous path.
        let mut trail: Vec<usize> = Vec::new();
        for (steps, file) in &sorted {
            let is_shared = |(node, step): &(&usize, &Step)| !step.is_file && nodes[**node].label == step.name;
            let shared = trail.iter().zip(steps).take_while(is_shared).count();
            trail.truncate(shared);
            for step in &steps[shared..] {
                nodes.push(Node {
                    label: step.name.to_owned().into(),
                    depth: trail.len(),
                    parent: trail.last().copied(),
                    end: 0,
                    file: step.is_file.then_some(*file),
                });
                trail.push(nodes.len() - 1);
            }
            let end = nodes.len();
            node_of_file[*file] = end - 1;
            for &node in &trail {
                nodes[node].end = end;
            }
        }
        Self { nodes, node_of_file }
    }

    /// `node`, and the folders that it is in.
    pub(super) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The nodes that are not inside a collapsed folder. `is_expanded` has an entry for each node.
    pub(super) fn visible(&self, is_expanded: &[bool]) -> Vec<usize> {
        let mut visible = Vec::new();
        let mut node = 0;
        while node < self.nodes.len() {
            visible.push(node);
            node = if is_expanded[node] {
                node + 1
            } else {
                self.nodes[node].end
            };
        }
        visible
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [&str; 4] = ["a.yaml", "b/c/d.yaml", "b/a.yaml", "b-2/c/d.yaml"];

    fn outline(tree: &Tree, is_expanded: &[bool]) -> Vec<String> {
        let line = |node: usize| format!("{}{}", " ".repeat(tree.nodes[node].depth), tree.nodes[node].label);
        tree.visible(is_expanded).into_iter().map(line).collect()
    }

    #[test]
    fn folders_come_before_files() {
        let tree = Tree::new(PATHS.into_iter());
        assert_eq!(
            outline(&tree, &[true; 8]),
            ["b", " c", "  d.yaml", " a.yaml", "b-2", " c", "  d.yaml", "a.yaml"]
        );
        assert_eq!(tree.node_of_file, [7, 2, 3, 6]);
    }

    #[test]
    fn a_collapsed_folder_hides_all_that_is_in_it() {
        let tree = Tree::new(PATHS.into_iter());
        let mut is_expanded = [true; 8];
        is_expanded[0] = false;
        is_expanded[5] = false;
        assert_eq!(outline(&tree, &is_expanded), ["b", "b-2", " c", "a.yaml"]);
    }
}
