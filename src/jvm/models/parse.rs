//! Reads a models table, line by line.

use std::sync::Arc;

use super::{Assumption, Effect, Methods, Models, Operation, Part, Path, Placement, Root, Row, Step, Value};
use crate::jvm::bytecode::Operand;
use crate::text::{uncommented, with_line_feeds};
use crate::{Error, Result};

type Parsed<T> = Result<T, String>;

/// Headings that share the indented lines below them.
#[derive(Default)]
struct Group {
    headings: Vec<(Placement, Methods)>,
    is_start: bool,
    effects: Vec<Effect>,
}

impl Models {
    pub(super) fn parse(&mut self, file: &str, text: &str, is_users: bool) -> Result<()> {
        let mut group = Group::default();
        for (index, line) in with_line_feeds(text).lines().enumerate() {
            let line = uncommented(line);
            let words: Vec<_> = line.split_whitespace().collect();
            let outcome = match words[..] {
                [] => Ok(()),
                _ if line.starts_with(char::is_whitespace) => group.add_effect(&words, is_users),
                _ => {
                    if !group.effects.is_empty() {
                        self.add(std::mem::take(&mut group));
                    }
                    self.heading(&words, &mut group)
                }
            };
            outcome.map_err(|cause| Error::file(format_args!("{file}:{}", index + 1), cause))?;
        }
        if group.effects.is_empty() && !group.headings.is_empty() {
            return Err(Error::file(file, "the last heading has no indented effect below it"));
        }
        self.add(group);
        Ok(())
    }

    fn heading(&mut self, words: &[&str], group: &mut Group) -> Parsed<()> {
        match *words {
            ["start"] => group.is_start = true,
            ["trust", classes] => self.trusted.push(classes.trim_end_matches('*').replace('.', "/")),
            ["optional", classes, "unless", ref api @ ..] if !api.is_empty() => {
                let classes = classes.split('|').map(str::to_owned).collect();
                self.optional.push(Part { classes, api: api.iter().map(|&name| name.to_owned()).collect() });
            }
            ["optional", classes, "for", served] => {
                self.helpers.extend(classes.split('|').map(|start| (start.to_owned(), served.to_owned())));
            }
            ["assume", members, value] => {
                let (Methods { class, names, descriptor }, value) = (methods(members)?, constant(value)?);
                for name in names {
                    let row = Assumption { class: class.clone(), descriptor: descriptor.clone(), value };
                    self.assumptions.entry(name).or_default().push(row);
                }
            }
            ["uses", name] => self.assumed.push(name.to_owned()),
            ["in", name] => group.headings.push((Placement::In, methods(name)?)),
            ["at", name] => group.headings.push((Placement::At, methods(name)?)),
            ["around", name] => group.headings.push((Placement::Around, methods(name)?)),
            _ => {
                return Err("expected `in METHOD`, `at METHOD`, `around METHOD`, `start`, `trust CLASSES`, \
 `optional CLASSES unless NAME...`, `optional CLASSES for CLASS`, `uses NAME`, \
 `assume MEMBER VALUE` or an indented effect"
                    .into());
            }
        }
        Ok(())
    }

    fn add(&mut self, group: Group) {
        if group.is_start {
            self.start.extend_from_slice(&group.effects);
        }
        let effects: Arc<[Effect]> = group.effects.into();
        for (placement, methods) in group.headings {
            let rows = self.rows.entry(methods.class.clone()).or_default();
            rows.push(Row { placement, methods, effects: Arc::clone(&effects) });
        }
    }
}

impl Group {
    fn add_effect(&mut self, words: &[&str], is_users: bool) -> Parsed<()> {
        if self.headings.is_empty() && !self.is_start {
            return Err("an effect needs a heading above it, such as `in METHOD`".into());
        }
        let (target, value) = match words {
            [target, "=", rest @ ..] => (Some(path(target)?), value(rest)?),
            _ => (None, value(words)?),
        };
        let is_assignable = |path: &Path| {
            !path.steps.is_empty() || matches!(path.root, Root::Result | Root::Shared(_) | Root::Static { .. })
        };
        if !target.as_ref().is_none_or(is_assignable) {
            return Err(format!("`{}` cannot be assigned", words[0]));
        }
        let in_body = self.is_start || self.headings.iter().any(|heading| heading.0 == Placement::In);
        if in_body && matches!(value, Value::Reflect(..)) {
            return Err("a reflective operation looks at a call's arguments, so it needs `at` or `around`".into());
        }
        self.effects.push(Effect { target, value, is_users });
        Ok(())
    }
}

fn value(words: &[&str]) -> Parsed<Value> {
    let paths = |words: &[&str]| words.iter().map(|word| path(word)).collect::<Parsed<Vec<_>>>();
    let (first, operands) = words.split_first().ok_or("expected a value after `=`")?;
    if let Some(&(operation, _, count)) = Operation::ALL.iter().find(|operation| operation.1 == *first) {
        return match operands.len() == count {
            true => Ok(Value::Reflect(operation, paths(operands)?)),
            false => Err(format!("`{first}` takes {count} operands; write `_` for one that is absent")),
        };
    }
    match words {
        ["new", class] => Ok(Value::New(class.replace('.', "/"))),
        ["plug-in", class] => Ok(Value::PlugIn(class.replace('.', "/"))),
        ["call", name, operands @ ..] => Ok(Value::Call(methods(name)?, paths(operands)?)),
        [only] => Ok(Value::Path(path(only)?)),
        _ => Err(format!("expected `new CLASS`, `call METHOD ...`, a path or a reflective operation, found `{first}`")),
    }
}

fn constant(word: &str) -> Parsed<Option<Operand>> {
    match word {
        "true" => Ok(Some(Operand::Small(1))),
        "false" => Ok(Some(Operand::Small(0))),
        "null" => Ok(Some(Operand::Null)),
        "_" => Ok(None),
        _ => Err(format!("expected `true`, `false`, `null` or `_`, found `{word}`")),
    }
}

fn methods(word: &str) -> Parsed<Methods> {
    let (qualified, descriptor) = word.split_once(':').unwrap_or((word, ""));
    let (class, names) =
        qualified.rsplit_once('.').ok_or_else(|| format!("expected `pkg/Class.method`, found `{word}`"))?;
    let names = names.split('|').map(str::to_owned).collect();
    Ok(Methods { class: class.replace('.', "/"), names, descriptor: descriptor.to_owned() })
}

fn path(word: &str) -> Parsed<Path> {
    if word.contains('|') {
        return Ok(Path { root: Root::Any(word.split('|').map(path).collect::<Parsed<_>>()?), steps: Vec::new() });
    }
    let spelled_out = word.replace("[]", ".[]");
    let mut parts = spelled_out.split('.');
    let first = parts.next().unwrap_or_default();
    let numbered = |prefix| first.strip_prefix(prefix).and_then(|number| number.parse().ok());
    let root = match first {
        "_" => Root::Nothing,
        "this" => Root::This,
        "args" => Root::Arguments,
        "last" => Root::FromLast(0),
        "result" => Root::Result,
        _ if first.starts_with('$') => Root::Shared(first.to_owned()),
        _ => (numbered("arg").map(Root::Argument))
            .or_else(|| numbered("last-").map(Root::FromLast))
            .or_else(|| {
                let field = parts.next().filter(|_| first.contains('/'))?;
                Some(Root::Static { class: first.to_owned(), field: field.to_owned() })
            })
            .ok_or_else(|| {
                format!("expected `this`, `argN`, `result`, `$name` or `pkg/Class.field`, found `{word}`")
            })?,
    };
    let steps = parts.map(|part| if part == "[]" { Step::Elements } else { Step::Field(part.to_owned()) }).collect();
    Ok(Path { root, steps })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Models::default().parse("m.txt", text, true).unwrap_err().to_string()
    }

    #[test]
    fn headings_share_the_effects_below_them() {
        let mut models = Models::default();
        models.parse("m.txt", "in a.B.x\r\nat a/B.y|z* # note\r\n\tresult = arg1[].next\r\n", true).unwrap();
        let rows = &models.rows["a/B"];
        assert_eq!(rows.iter().map(|row| row.placement).collect::<Vec<_>>(), [Placement::In, Placement::At]);
        let Value::Path(path) = &rows[1].effects[0].value else { panic!("expected a path") };
        assert_eq!(*path, Path { root: Root::Argument(1), steps: vec![Step::Elements, Step::Field("next".into())] });
    }

    #[test]
    fn mistakes_are_reported_at_their_line() {
        assert!(error("\n  result = this").starts_with("m.txt:2: an effect needs a heading"));
        assert!(error("at a/B.x\n  construct this").starts_with("m.txt:2: `construct` takes 2 operands"));
        assert!(error("at a/B.x\n  this = arg0").starts_with("m.txt:2: `this` cannot be assigned"));
        assert!(error("in a/B.x\n  services arg0").contains("needs `at`"));
        assert!(error("# note\r\rin a/B.x\r  this = arg0").starts_with("m.txt:4: "));
        assert!(error("on a/B.x").starts_with("m.txt:1: expected `in METHOD`"));
        assert!(error("assume a/B.x 3").starts_with("m.txt:1: expected `true`"));
        assert!(error("in a/B.x").contains("no indented effect"));
    }
}
