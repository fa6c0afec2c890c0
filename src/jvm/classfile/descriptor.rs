//! Field and method descriptors (JVMS 4.3), as slices of their text.

use smallvec::SmallVec;

use super::{Decoded, Refusal};

/// The most parameters of a method, and the most dimensions of an array (JVMS 4.11).
const MOST_PARTS: usize = 255;

/// The parts of a method descriptor, each a field descriptor or, for the result, `V`.
#[derive(Default)]
pub struct MethodType<'a> {
    pub parameters: SmallVec<[&'a str; 6]>,
    pub result: &'a str,
}

impl<'a> MethodType<'a> {
    pub fn parse(descriptor: &'a str) -> Decoded<Self> {
        Self::split(descriptor).ok_or_else(|| invalid("method", descriptor))
    }

    fn split(descriptor: &'a str) -> Option<Self> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut parameters = SmallVec::new();
        while !rest.starts_with(')') {
            let (parameter, after) = rest.split_at(first_length(rest)?);
            parameters.push(parameter);
            rest = after;
        }
        let result = &rest[1..];
        let is_valid = parameters.len() <= MOST_PARTS && (result == "V" || first_length(result)? == result.len());
        is_valid.then_some(Self { parameters, result })
    }
}

/// Fails unless it is the descriptor of a field.
pub fn check_field(descriptor: &str) -> Decoded<()> {
    if first_length(descriptor) == Some(descriptor.len()) { Ok(()) } else { Err(invalid("field", descriptor)) }
}

#[cold]
fn invalid(kind: &str, descriptor: &str) -> Refusal {
    Refusal::corrupt(format_args!("invalid {kind} descriptor \"{descriptor:.200}\""))
}

/// The length of the field descriptor that `text` starts with.
fn first_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let start = bytes.iter().position(|&byte| byte != b'[').filter(|&dimensions| dimensions <= MOST_PARTS)?;
    match bytes[start] {
        b'L' => memchr::memchr(b';', bytes).map(|end| end + 1),
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => Some(start + 1),
        _ => None,
    }
}

/// Whether values of this type are objects or arrays.
pub fn is_reference(descriptor: &str) -> bool {
    descriptor.starts_with(['L', '['])
}

/// How many words of the operand stack a value of this type takes.
pub fn words(descriptor: &str) -> usize {
    match descriptor {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

/// The class that a descriptor such as `Ljava/util/List;` names.
pub fn class_name(descriptor: &str) -> Option<&str> {
    descriptor.strip_prefix('L')?.strip_suffix(';')
}

/// The class that boxes a primitive type.
pub fn box_of(descriptor: &str) -> Option<&'static str> {
    Some(match descriptor {
        "Z" => "java/lang/Boolean",
        "B" => "java/lang/Byte",
        "C" => "java/lang/Character",
        "S" => "java/lang/Short",
        "I" => "java/lang/Integer",
        "J" => "java/lang/Long",
        "F" => "java/lang/Float",
        "D" => "java/lang/Double",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_parameters_and_result() {
        let parsed = MethodType::parse("(J[[La/B);[I)La/C;").unwrap();
        assert_eq!(parsed.parameters.as_slice(), ["J", "[[La/B);", "[I"]);
        assert_eq!(parsed.result, "La/C;");
    }

    #[test]
    fn rejects_malformed_descriptors() {
        for text in ["", "(", "()", "(V)V", "(La/B)V", "()II", "([)V", "(é)V", "I"] {
            assert!(MethodType::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn parameters_and_dimensions_end_at_255() {
        for part in ["I", "["] {
            let with = |count| format!("({}{})V", part.repeat(count), if part == "[" { "I" } else { "" });
            assert!(MethodType::parse(&with(255)).is_ok() && MethodType::parse(&with(256)).is_err(), "{part}");
        }
    }
}
