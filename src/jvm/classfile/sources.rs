//! What a class file says of its source.

use noak::reader::attributes::{Code, SourceFile};

use super::{Decoded, Pool};

impl<'a> Pool<'a> {
    /// The name of the class's source file, without a folder.
    pub fn source_file(&self) -> Option<&'a str> {
        let attribute: SourceFile = self.class.attributes().find_attribute(self.raw()).ok()??;
        self.text(attribute.source_file()).ok()
    }

    /// Tells `note` each bytecode offset at which a source line starts, and the line.
    pub fn lines(&self, code: &Code<'a>, mut note: impl FnMut(u16, u16)) -> Decoded<()> {
        for attribute in code.attributes() {
            let attribute = attribute?;
            if self.raw().get(attribute.name())?.content.as_bytes() == b"LineNumberTable" {
                // noak reads this table's offsets as four bytes, where they have two.
                for &[a, b, c, d] in attribute.content().get(2..).unwrap_or_default().as_chunks().0 {
                    note(u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
                }
            }
        }
        Ok(())
    }
}
