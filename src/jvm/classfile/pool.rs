//! The constant pool (JVMS 4.4) and the bootstrap methods. A constant is decoded when it is asked for.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::descriptor::{self, MethodType};
use super::input::{Attributes, Input};
use super::{Bootstrap, Constant, Decoded, Handle, Member, MethodKind, Refusal, Strings};

const TEXT: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC: u8 = 17;
const CALL_SITE: u8 = 18;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

/// The size of a constant by its tag, without the bytes of a text; 0 if there is no such tag.
const SIZES: [u8; 256] = {
    let (mut sizes, mut tag) = ([0; 256], 0);
    while tag <= PACKAGE {
        sizes[tag as usize] = match tag {
            TEXT | CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 3,
            HANDLE => 4,
            INTEGER | FLOAT | FIELD | METHOD | INTERFACE_METHOD | NAME_AND_TYPE | DYNAMIC | CALL_SITE => 5,
            LONG | DOUBLE => 9,
            _ => 0,
        };
        tag += 1;
    }
    sizes
};

/// Where an index that has no constant starts.
const UNUSED: u32 = u32::MAX;

/// The most arguments that a class may pass to bootstrap methods. A shared list counts for each constant that has it.
const MOST_BOOTSTRAP_ARGUMENTS: usize = 1 << 20;

/// What a constant is used as.
#[derive(Clone, Copy)]
pub enum Role {
    Text,
    Class,
    Field,
    Method,
    CallSite,
    /// What `ldc` loads.
    Value,
}

/// A class's constants.
pub struct Pool<'a> {
    bytes: &'a [u8],
    /// Where each constant's tag is.
    starts: Vec<u32>,
    bootstraps: Vec<Input<'a>>,
    strings: &'a Strings,
    /// Where `strings` has the texts that had to be decoded.
    decoded: Mutex<FxHashMap<u16, usize>>,
}

impl<'a> Pool<'a> {
    pub(super) fn read(input: &mut Input<'a>, strings: &'a Strings) -> Decoded<Self> {
        let mut starts = vec![UNUSED; input.u16()?.into()];
        let (mut index, mut end) = (1, 0);
        while let Some(start) = starts.get_mut(index) {
            let [tag, high, low] = Input(input.0.get(end..).unwrap_or_default()).array()?;
            if SIZES[usize::from(tag)] == 0 {
                return Err("a constant has an unknown tag".into());
            }
            *start = end as u32;
            // The tags follow no pattern, so a branch on them would cost more than all the rest.
            end += usize::from(SIZES[usize::from(tag)]);
            end += usize::from(std::hint::select_unpredictable(tag == TEXT, u16::from_be_bytes([high, low]), 0));
            index += 1 + usize::from(matches!(tag, LONG | DOUBLE));
        }
        Ok(Self { bytes: input.bytes(end)?, starts, ..Self::empty(strings) })
    }

    pub(super) fn empty(strings: &'a Strings) -> Self {
        Self { bytes: &[], starts: Vec::new(), bootstraps: Vec::new(), strings, decoded: Mutex::default() }
    }

    pub(super) fn find_bootstraps(&mut self, of_class: Attributes<'a>) -> Decoded<()> {
        let Some(mut input) = self.attribute(of_class, "BootstrapMethods")? else { return Ok(()) };
        let mut longest = 0;
        for _ in 0..input.u16()? {
            self.bootstraps.push(input);
            let (_method, arguments) = (input.u16()?, input.table::<1>()?);
            longest = longest.max(arguments.len());
        }
        if longest * self.starts.len() > MOST_BOOTSTRAP_ARGUMENTS {
            let arguments = |index| Some(self.bootstrap_entry(index).ok()?.0.words::<2>().ok()?[1]);
            if self.indices(is_dynamic).filter_map(arguments).map(usize::from).sum::<usize>() > MOST_BOOTSTRAP_ARGUMENTS
            {
                return Err(Refusal::past_limit("the arguments of its bootstrap methods", MOST_BOOTSTRAP_ARGUMENTS));
            }
        }
        Ok(())
    }

    /// The content of the first attribute with this name.
    #[inline]
    pub fn attribute(&self, attributes: Attributes<'a>, name: &str) -> Decoded<Option<Input<'a>>> {
        for (index, content) in attributes {
            if self.raw_text(index)? == name.as_bytes() {
                return Ok(Some(Input(content)));
            }
        }
        Ok(None)
    }

    /// A constant's tag, and the bytes after it.
    #[inline]
    fn item(&self, index: u16) -> Option<(u8, Input<'a>)> {
        let (&tag, rest) = self.bytes.get(*self.starts.get(usize::from(index))? as usize..)?.split_first()?;
        Some((tag, Input(rest)))
    }

    #[inline]
    fn tagged(&self, index: u16, fits: impl Fn(u8) -> bool, role: &str) -> Decoded<Input<'a>> {
        self.item(index).filter(|&(tag, _)| fits(tag)).map(|(_, input)| input).ok_or_else(|| misused(role))
    }

    fn indices(&self, fits: impl Fn(u8) -> bool) -> impl Iterator<Item = u16> {
        (1..self.starts.len() as u16).filter(move |&index| self.item(index).is_some_and(|(tag, _)| fits(tag)))
    }

    #[inline]
    pub(super) fn raw_text(&self, index: u16) -> Decoded<&'a [u8]> {
        let mut input = self.tagged(index, |tag| tag == TEXT, "text")?;
        let length = input.u16()?;
        input.bytes(length.into())
    }

    #[inline]
    pub fn text(&self, index: u16) -> Decoded<&'a str> {
        let bytes = self.raw_text(index)?;
        // SAFETY: ASCII is UTF-8.
        Ok(if bytes.is_ascii() { unsafe { str::from_utf8_unchecked(bytes) } } else { self.decode(index, bytes) })
    }

    /// Half a surrogate pair is valid in Java, and becomes U+FFFD here.
    #[cold]
    fn decode(&self, index: u16, bytes: &'a [u8]) -> &'a str {
        let mut decoded = self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        self.strings.get(*decoded.entry(index).or_insert_with(|| {
            let units: Vec<u16> =
                utf16_units(bytes).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER as u16)).collect();
            self.strings.number(String::from_utf16_lossy(&units))
        }))
    }

    /// Fails unless there is a constant of that sort at `index`. It looks no further than the tag.
    #[inline]
    pub fn check(&self, index: u16, role: Role) -> Decoded<()> {
        match role {
            Role::Text => self.tagged(index, |tag| tag == TEXT, "text"),
            Role::Class => self.tagged(index, |tag| tag == CLASS, "class"),
            Role::Field => self.tagged(index, |tag| tag == FIELD, "field"),
            Role::Method => self.tagged(index, |tag| matches!(tag, METHOD | INTERFACE_METHOD), "method"),
            Role::CallSite => self.tagged(index, |tag| tag == CALL_SITE, "dynamic call site"),
            Role::Value => self.tagged(index, |tag| matches!(tag, INTEGER..=STRING | HANDLE..=DYNAMIC), "value"),
        }
        .map(drop)
    }

    /// Fails unless each constant refers to others of the right sorts, and has a valid descriptor.
    pub(super) fn check_references(&self) -> Decoded<()> {
        for index in 1..self.starts.len() as u16 {
            let Some((tag, mut input)) = self.item(index) else { continue };
            match tag {
                CLASS | STRING | METHOD_TYPE => self.check(input.u16()?, Role::Text)?,
                HANDLE => _ = self.handle(index)?,
                FIELD | METHOD | INTERFACE_METHOD | DYNAMIC | CALL_SITE => {
                    let [owner, name_and_type] = input.words()?;
                    if is_dynamic(tag) { self.bootstrap(index).map(drop) } else { self.check(owner, Role::Class) }?;
                    let (_, descriptor) = self.name_and_type(name_and_type)?;
                    match tag {
                        FIELD | DYNAMIC => descriptor::check_field(descriptor)?,
                        _ => _ = MethodType::parse(descriptor)?,
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Fails if a text is not in modified UTF-8.
    pub fn check_texts(&self) -> Decoded<()> {
        let is_plain = |text: &[u8]| text.iter().fold(true, |plain, byte| plain & matches!(byte, 1..0x80));
        let is_sound = |text: &[u8]| is_plain(text) || utf16_units(text).all(|unit| unit.is_some());
        let mut texts = self.indices(|tag| tag == TEXT).flat_map(|index| self.raw_text(index));
        if texts.all(is_sound) { Ok(()) } else { Err("a text is not in modified UTF-8".into()) }
    }

    #[inline]
    pub fn class_name(&self, index: u16) -> Decoded<&'a str> {
        self.text(self.tagged(index, |tag| tag == CLASS, "class")?.u16()?)
    }

    /// The name of a module or a package.
    pub fn module_name(&self, index: u16) -> Decoded<&'a str> {
        self.text(self.tagged(index, |tag| matches!(tag, MODULE | PACKAGE), "module or package")?.u16()?)
    }

    #[inline]
    fn name_and_type(&self, index: u16) -> Decoded<(&'a str, &'a str)> {
        let [name, descriptor] = self.tagged(index, |tag| tag == NAME_AND_TYPE, "name and type")?.words()?;
        Ok((self.text(name)?, self.text(descriptor)?))
    }

    pub fn member(&self, index: u16) -> Decoded<Member<'a>> {
        let [class, name_and_type] = self.tagged(index, is_member, "field or method")?.words()?;
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(Member { class: self.class_name(class)?, name, descriptor })
    }

    /// Every field and method that the class refers to.
    pub fn members(&self) -> impl Iterator<Item = Member<'a>> {
        self.indices(is_member).flat_map(|index| self.member(index))
    }

    /// The constants that refer to any member of this name and descriptor, or pass it to a bootstrap method.
    pub(super) fn ways_to(&self, name: &str, descriptor: &str) -> Vec<u16> {
        let means = |member: Member| (member.name, member.descriptor) == (name, descriptor);
        let passes =
            |site: Bootstrap| site.arguments.iter().any(|it| matches!(it, Constant::Handle(it) if means(it.member)));
        let direct = self.indices(is_member).filter(|&index| self.member(index).is_ok_and(means));
        direct.chain(self.call_sites().filter(|&index| self.bootstrap(index).is_ok_and(passes))).collect()
    }

    /// Every class that it names.
    pub fn classes(&self) -> impl Iterator<Item = &'a str> {
        self.indices(|tag| tag == CLASS).flat_map(|index| self.class_name(index))
    }

    /// Every string constant.
    pub fn strings(&self) -> impl Iterator<Item = &'a str> {
        self.indices(|tag| tag == STRING).flat_map(|index| self.text(self.tagged(index, |_| true, "string")?.u16()?))
    }

    /// Whether any constant is this text.
    pub(super) fn has_text(&self, text: &memchr::memmem::Finder) -> bool {
        text.find(self.bytes).is_some()
            && self.indices(|tag| tag == TEXT).any(|index| self.raw_text(index).is_ok_and(|it| it == text.needle()))
    }

    /// The indices of the `invokedynamic` constants.
    pub(super) fn call_sites(&self) -> impl Iterator<Item = u16> {
        (!self.bootstraps.is_empty()).then(|| self.indices(|tag| tag == CALL_SITE)).into_iter().flatten()
    }

    pub fn constant(&self, index: u16) -> Decoded<Constant<'a>> {
        let (tag, mut input) = self.item(index).ok_or_else(|| misused("value"))?;
        Ok(match tag {
            INTEGER => Constant::Integer(input.i32()?),
            FLOAT => Constant::Number("F"),
            LONG => Constant::Number("J"),
            DOUBLE => Constant::Number("D"),
            STRING => Constant::String(self.text(input.u16()?)?),
            CLASS => Constant::Class(self.text(input.u16()?)?),
            METHOD_TYPE => Constant::MethodType(self.text(input.u16()?)?),
            HANDLE => Constant::Handle(self.handle(index)?),
            DYNAMIC => Constant::Dynamic { index, descriptor: self.name_and_type(input.words::<2>()?[1])?.1 },
            _ => return Err(misused("value")),
        })
    }

    fn handle(&self, index: u16) -> Decoded<Handle<'a>> {
        let mut input = self.tagged(index, |tag| tag == HANDLE, "method handle")?;
        let kind = MethodKind::numbered(input.u8()?).ok_or("a method handle is of an unknown kind")?;
        Ok(Handle { kind, member: self.member(input.u16()?)? })
    }

    /// A dynamic constant's entry among the bootstrap methods, and the index of its name and type.
    fn bootstrap_entry(&self, index: u16) -> Decoded<(Input<'a>, u16)> {
        let [position, name_and_type] = self.tagged(index, is_dynamic, "dynamic call site")?.words()?;
        Ok((*self.bootstraps.get(usize::from(position)).ok_or("a bootstrap method is missing")?, name_and_type))
    }

    pub fn bootstrap(&self, index: u16) -> Decoded<Bootstrap<'a>> {
        let (mut entry, name_and_type) = self.bootstrap_entry(index)?;
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        let method = self.handle(entry.u16()?)?;
        let arguments = entry.table()?.map(|[index]| self.constant(index)).collect::<Decoded<_>>()?;
        Ok(Bootstrap { name, descriptor, method, arguments })
    }
}

fn is_member(tag: u8) -> bool {
    matches!(tag, FIELD | METHOD | INTERFACE_METHOD)
}

fn is_dynamic(tag: u8) -> bool {
    matches!(tag, DYNAMIC | CALL_SITE)
}

#[cold]
fn misused(role: &str) -> Refusal {
    Refusal::corrupt(format_args!("a constant is not the {role} that it is used as"))
}

/// Decodes modified UTF-8 (JVMS 4.4.7), with `None` for each byte that is out of place. The crates for it cannot tell
/// such a byte from half a surrogate pair.
fn utf16_units(mut bytes: &[u8]) -> impl Iterator<Item = Option<u16>> {
    let bits = |byte: u8, count: u8| u16::from(byte & ((1 << count) - 1));
    std::iter::from_fn(move || {
        let (unit, length) = match *bytes {
            [] => return None,
            [only @ 1..0x80, ..] => (Some(only.into()), 1),
            [high @ 0xC0..0xE0, low @ 0x80..0xC0, ..] => (Some(bits(high, 5) << 6 | bits(low, 6)), 2),
            [high @ 0xE0..0xF0, middle @ 0x80..0xC0, low @ 0x80..0xC0, ..] => {
                (Some(bits(high, 4) << 12 | bits(middle, 6) << 6 | bits(low, 6)), 3)
            }
            _ => (None, 1),
        };
        bytes = &bytes[length..];
        Some(unit)
    })
}
