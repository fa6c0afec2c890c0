//! Which of several declarations each type inherits.

use std::collections::BTreeMap;
use std::ops::Bound;

use smallvec::SmallVec;

use super::Class;
use super::span::Span;
use super::subtyping::Subtyping;

/// For each position at which the answer changes, the most specific declarations from there on, with their owners.
pub struct Specific<T>(BTreeMap<u32, SmallVec<[(Class, T); 2]>>);

impl<T> Default for Specific<T> {
    fn default() -> Self {
        Self(BTreeMap::from([(0, SmallVec::new())]))
    }
}

impl<T: Copy> Specific<T> {
    pub fn of(subtyping: &Subtyping, declarations: impl IntoIterator<Item = (Class, T)>) -> Self {
        let (mut specific, mut declarations) = (Self::default(), Vec::from_iter(declarations));
        declarations.sort_unstable_by_key(|&(owner, _)| subtyping.rank(owner));
        declarations.into_iter().for_each(|(owner, member)| specific.add(subtyping, owner, member, |_| {}));
        specific
    }

    /// Adds a declaration, and reports each that it hides. Those of the owner's supertypes must be there already.
    pub fn add(&mut self, subtyping: &Subtyping, owner: Class, member: T, mut hides: impl FnMut(T)) {
        for run in subtyping.below(owner) {
            for boundary in [run.start, run.end] {
                self.0.insert(boundary, SmallVec::from_slice(self.at(boundary)));
            }
            for (_, candidates) in self.0.range_mut(run.start..run.end) {
                candidates.retain(|&mut (above, other)| {
                    let is_hidden = subtyping.fits(owner, above);
                    if is_hidden {
                        hides(other);
                    }
                    !is_hidden
                });
                candidates.push((owner, member));
            }
        }
    }

    /// Those of the type at a position, which may be its own.
    pub fn at(&self, position: u32) -> &[(Class, T)] {
        self.0.range(..=position).next_back().map_or(&[], |(_, candidates)| candidates)
    }

    /// The next position at which the answer may differ.
    pub fn end(&self, position: u32) -> u32 {
        self.0.range((Bound::Excluded(position), Bound::Unbounded)).next().map_or(u32::MAX, |(&end, _)| end)
    }

    /// Each run of positions with its answer, up to the last that has one.
    pub fn runs(&self) -> impl Iterator<Item = (Span, &[(Class, T)])> {
        let ends = self.0.keys().skip(1);
        self.0.iter().zip(ends).map(|((&start, candidates), &end)| (Span { start, end }, &candidates[..]))
    }
}
