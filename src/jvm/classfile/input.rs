//! The numbers, lists and attributes of which a class file is made.

use super::Decoded;

/// The bytes that are yet to be read. Numbers are big-endian.
#[derive(Clone, Copy, Default)]
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Decoded<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(truncated)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let first;
        (first, self.0) = self.0.split_first_chunk().ok_or_else(truncated)?;
        Ok(*first)
    }

    #[inline]
    pub fn u8(&mut self) -> Decoded<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Decoded<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Decoded<i32> {
        self.array().map(i32::from_be_bytes)
    }

    #[inline]
    pub fn words<const N: usize>(&mut self) -> Decoded<[u16; N]> {
        self.bytes(2 * N).map(words)
    }

    /// A count, and then that many rows of `N` words.
    pub fn table<const N: usize>(&mut self) -> Decoded<impl ExactSizeIterator<Item = [u16; N]> + use<'a, N>> {
        let count = usize::from(self.u16()?);
        Ok(self.bytes(count * 2 * N)?.chunks_exact(2 * N).map(words))
    }

    /// A length in four bytes, and then that many.
    #[inline]
    pub fn block(&mut self) -> Decoded<&'a [u8]> {
        let length = u32::from_be_bytes(self.array()?);
        self.bytes(length as usize)
    }

    /// A count, and then that many attributes.
    #[inline]
    pub fn attributes(&mut self) -> Decoded<Attributes<'a>> {
        let (count, start) = (self.u16()?, self.0);
        for _ in 0..count {
            let (_name, _content) = (self.u16()?, self.block()?);
        }
        Ok(Attributes(Input(&start[..start.len() - self.0.len()])))
    }
}

#[inline]
fn words<const N: usize>(bytes: &[u8]) -> [u16; N] {
    std::array::from_fn(|at| u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]]))
}

#[cold]
fn truncated() -> super::Refusal {
    "it is truncated, or a length in it is wrong".into()
}

/// Yields the index of each attribute's name, and its content.
#[derive(Clone, Copy, Default)]
pub struct Attributes<'a>(Input<'a>);

impl<'a> Iterator for Attributes<'a> {
    type Item = (u16, &'a [u8]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.0.0.is_empty() { None } else { self.0.u16().ok().zip(self.0.block().ok()) }
    }
}
