//! Sorts what a query found. Bevy's own `sort` builds a second query each time, which costs more.

use crate::StableId;

pub trait InOrder: Iterator + Sized {
    fn in_order_of(self, id: impl Fn(&Self::Item) -> &StableId) -> std::vec::IntoIter<Self::Item> {
        let mut all: Vec<_> = self.collect();
        all.sort_by_key(|item| *id(item));
        all.into_iter()
    }
}

impl<I: Iterator> InOrder for I {}
