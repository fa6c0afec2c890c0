//! Finds the parts of a class file (JVMS 4.1), and decodes none of them.

use super::input::{Attributes, Input};
use super::{AccessFlags, Decoded, Pool, Strings};

pub const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];

/// A class file's parts. Names are indices of constants.
pub struct Outline<'a> {
    pub major_version: u16,
    pub pool: Pool<'a>,
    pub flags: AccessFlags,
    pub name: u16,
    /// Zero if there is none.
    pub parent: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<Item<'a>>,
    pub methods: Vec<Item<'a>>,
    pub attributes: Attributes<'a>,
    /// What follows the last attribute.
    pub(super) excess: &'a [u8],
}

/// A field or a method.
pub struct Item<'a> {
    pub flags: AccessFlags,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Attributes<'a>,
}

impl<'a> Outline<'a> {
    pub fn read(bytes: &'a [u8], strings: &'a Strings) -> Decoded<Self> {
        let input = &mut Input(bytes);
        if input.array()? != MAGIC {
            return Err("it does not start with 0xCAFEBABE".into());
        }
        let [_, major_version] = input.words()?;
        let mut pool = Pool::read(input, strings)?;
        let [flags, name, parent] = input.words()?;
        let interfaces = input.table()?.map(|[interface]| interface).collect();
        let (fields, methods, attributes) = (items(input)?, items(input)?, input.attributes()?);
        pool.find_bootstraps(attributes)?;
        let flags = AccessFlags::from_bits_retain(flags);
        Ok(Self { major_version, pool, flags, name, parent, interfaces, fields, methods, attributes, excess: input.0 })
    }
}

fn items<'a>(input: &mut Input<'a>) -> Decoded<Vec<Item<'a>>> {
    let count = input.u16()?;
    let mut items = Vec::with_capacity(count.into());
    for _ in 0..count {
        let [flags, name, descriptor] = input.words()?;
        items.push(Item {
            flags: AccessFlags::from_bits_retain(flags),
            name,
            descriptor,
            attributes: input.attributes()?,
        });
    }
    Ok(items)
}
