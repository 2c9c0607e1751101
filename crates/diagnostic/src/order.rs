//! One sort for all of the first download, in which each use of the standard one is several kilobytes.

use std::cmp::Ordering;

pub trait Order<T> {
    /// A stable sort.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for (place, source) in swaps(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b]))).into_iter().enumerate() {
            self.swap(place, source);
        }
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..len).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item from an earlier place has been swapped on from there.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_as_the_standard_stable_sort_does() {
        for len in 0..60 {
            let mut ours: Vec<_> = (0..len).map(|index| ((index * index + len) % 7, index)).collect();
            let mut expected = ours.clone();
            ours.order_by(|item| item.0);
            expected.sort_by_key(|item| item.0);
            assert_eq!(ours, expected);
        }
    }
}
