//! Checks the format (JVMS 4.8) of all that is ever read of a class, whether or not this run will read it.
//!
//! The readers of attributes pass over what they cannot make sense of, which could make live code seem dead.

use super::descriptor::{self, MethodType};
use super::input::{Attributes, Input};
use super::outline::Item;
use super::{AccessFlags, Code, Decoded, Outline, Pool, Role};

impl<'a> Outline<'a> {
    /// Leaves each method's instructions to `check_code`.
    pub fn check(&self, mut check_code: impl FnMut(&Code<'a>, &Pool<'a>) -> Decoded<()>) -> Decoded<()> {
        let pool = &self.pool;
        if !self.excess.is_empty() {
            return Err("there are bytes after its end".into());
        }
        pool.check_references()?;
        check_attributes(pool, self.attributes)?;
        self.check_members(&self.fields, |_, _, descriptor| descriptor::check_field(descriptor))?;
        self.check_members(&self.methods, |method, name, descriptor| {
            MethodType::parse(descriptor)?;
            let needs_code =
                name == "<clinit>" || !method.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::NATIVE);
            match (pool.attribute(method.attributes, "Code")?, needs_code) {
                (Some(code), true) => check_code(&Code::read(code)?, pool),
                (None, false) => Ok(()),
                (None, true) => Err("a method that is neither abstract nor native has no code".into()),
                (Some(_), false) => Err("an abstract or native method has code".into()),
            }
        })
    }

    fn check_members(
        &self,
        members: &[Item<'a>],
        mut check: impl FnMut(&Item<'a>, &str, &str) -> Decoded<()>,
    ) -> Decoded<()> {
        let mut identities: Vec<_> = members.iter().map(|member| (member.name, member.descriptor)).collect();
        identities.sort_unstable();
        if identities.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err("it declares a field or method twice".into());
        }
        for member in members {
            let (name, descriptor) = (self.pool.text(member.name)?, self.pool.text(member.descriptor)?);
            let outcome =
                check_attributes(&self.pool, member.attributes).and_then(|()| check(member, name, descriptor));
            outcome.map_err(|cause| cause.within(format_args!("{name}:{descriptor:.200}")))?;
        }
        Ok(())
    }
}

fn check_attributes(pool: &Pool, attributes: Attributes) -> Decoded<()> {
    for (name, content) in attributes {
        let input = &mut Input(content);
        match pool.raw_text(name)? {
            b"SourceFile" | b"Signature" => pool.check(input.u16()?, Role::Text)?,
            b"ConstantValue" => pool.check(input.u16()?, Role::Value)?,
            b"RuntimeVisibleAnnotations" => check_annotations(pool, input)?,
            b"RuntimeVisibleParameterAnnotations" => {
                (0..input.u8()?).try_for_each(|_| check_annotations(pool, input))?
            }
            b"AnnotationDefault" => check_values(pool, input, Values::unnamed(1))?,
            _ => {}
        }
    }
    Ok(())
}

/// What is left of an annotation's elements, or of an array's.
struct Values {
    count: u16,
    have_names: bool,
}

impl Values {
    fn unnamed(count: u16) -> Self {
        Self { count, have_names: false }
    }

    fn of_annotation(pool: &Pool, input: &mut Input) -> Decoded<Self> {
        descriptor::check_field(pool.text(input.u16()?)?)?;
        Ok(Self { count: input.u16()?, have_names: true })
    }
}

fn check_annotations(pool: &Pool, input: &mut Input) -> Decoded<()> {
    (0..input.u16()?).try_for_each(|_| Values::of_annotation(pool, input).and_then(|it| check_values(pool, input, it)))
}

/// Values nest without limit (JVMS 4.7.16.1), so this does not recurse.
fn check_values(pool: &Pool, input: &mut Input, outermost: Values) -> Decoded<()> {
    let mut open = vec![outermost];
    while let Some(Values { count, have_names }) = open.pop() {
        let Some(count) = count.checked_sub(1) else { continue };
        open.push(Values { count, have_names });
        if have_names {
            pool.check(input.u16()?, Role::Text)?;
        }
        match input.u8()? {
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => pool.check(input.u16()?, Role::Value)?,
            b's' | b'c' => pool.check(input.u16()?, Role::Text)?,
            b'e' => input.words::<2>()?.into_iter().try_for_each(|index| pool.check(index, Role::Text))?,
            b'@' => open.push(Values::of_annotation(pool, input)?),
            b'[' => open.push(Values::unnamed(input.u16()?)),
            _ => return Err("a value in an annotation has an unknown tag".into()),
        }
    }
    Ok(())
}
