//! A method's `Code` attribute (JVMS 4.7.3).

use super::input::{Attributes, Input};
use super::{Decoded, Pool};

pub struct Code<'a> {
    pub max_locals: u16,
    pub instructions: &'a [u8],
    /// The start and end of what each covers, its own start, and its class or 0.
    pub handlers: Vec<[u16; 4]>,
    attributes: Attributes<'a>,
}

impl<'a> Code<'a> {
    pub(super) fn read(mut input: Input<'a>) -> Decoded<Self> {
        let [_max_stack, max_locals] = input.words()?;
        let (instructions, handlers) = (input.block()?, input.table()?.collect());
        let attributes = input.attributes()?;
        if !input.0.is_empty() {
            return Err("a method's code is shorter than its attribute".into());
        }
        Ok(Self { max_locals, instructions, handlers, attributes })
    }

    /// Tells `note` each bytecode offset at which a source line starts, and the line.
    pub fn lines(&self, pool: &Pool, mut note: impl FnMut(u16, u16)) -> Decoded<()> {
        for (name, content) in self.attributes {
            if pool.raw_text(name)? == b"LineNumberTable" {
                Input(content).table().into_iter().flatten().for_each(|[offset, line]| note(offset, line));
            }
        }
        Ok(())
    }
}
