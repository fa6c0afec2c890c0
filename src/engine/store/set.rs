//! The number that stands for a set.

/// A set of ids. Equal sets are equal numbers; a set of one element is that element, tagged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);
    const SINGLE: u32 = 1 << 31;

    #[inline]
    pub fn of(element: u32) -> Self {
        Self(element | Self::SINGLE)
    }

    /// The element, if there is exactly one.
    #[inline]
    pub fn single(self) -> Option<u32> {
        (self.0 >= Self::SINGLE).then_some(self.0 & !Self::SINGLE)
    }

    #[inline]
    pub fn non_empty(self) -> Option<Self> {
        (self != Self::EMPTY).then_some(self)
    }

    #[inline]
    pub fn number(self) -> u32 {
        self.0
    }

    /// The set that has this [`Self::number`].
    #[inline]
    pub fn numbered(number: u32) -> Self {
        Self(number)
    }

    /// Where a set of several elements is stored.
    #[inline]
    pub(super) fn slot(self) -> Option<usize> {
        (self.0.wrapping_sub(1) < Self::SINGLE - 1).then(|| self.0 as usize - 1)
    }
}
