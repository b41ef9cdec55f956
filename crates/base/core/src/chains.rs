//! Files items in numbered lists with no sorting, which is quick enough to do at every tick.

/// [`Chains::COUNT`] lists of indices.
pub struct Chains {
    first: [u32; Self::COUNT],
    next: Vec<u32>,
}

impl Chains {
    pub const COUNT: usize = 1024;
    const END: u32 = u32::MAX;

    /// Takes the list that each item belongs in, if any.
    pub fn new(chains: impl Iterator<Item = Option<usize>>) -> Self {
        let mut first = [Self::END; Self::COUNT];
        let link = |(index, chain): (usize, Option<usize>)| match chain {
            Some(chain) => std::mem::replace(&mut first[chain], index as u32),
            None => Self::END,
        };
        let next = chains.enumerate().map(link).collect();
        Self { first, next }
    }

    /// The indices in one list, highest first.
    #[inline]
    pub fn get(&self, chain: usize) -> impl Iterator<Item = usize> {
        let mut at = self.first[chain] as usize;
        std::iter::from_fn(move || {
            let next = *self.next.get(at)?;
            Some(std::mem::replace(&mut at, next as usize))
        })
    }
}
