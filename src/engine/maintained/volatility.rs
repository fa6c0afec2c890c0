//! Which edits can change the answer to a question.

use crate::engine::differential::plan::{Edits, Subject};
use crate::engine::guide::Advice;
use crate::language::ast::{Mark, RuleSet};
use crate::language::tuning::ir::{Program, Step, Value};

pub struct Volatility<'a> {
    pub rules: &'a RuleSet,
    pub program: &'a Program,
    /// What changes the guide's advice, if there is a guide.
    pub advice: Option<Edits>,
}

impl Volatility<'_> {
    pub fn of(&self, subject: &Subject) -> Option<Edits> {
        match subject {
            Subject::Function(name) | Subject::Input(name) if Advice::behind(name).is_some() => self.advice,
            Subject::Function(_) => None,
            Subject::Input(name) => self.of_input(name),
            Subject::Every(kind) if kind == "class" => Some(Edits::Classes),
            Subject::Every(_) => Some(Edits::All),
            Subject::OnDemand(name) => Some(self.of_derived(name)),
        }
    }

    fn of_input(&self, name: &str) -> Option<Edits> {
        let key = self.rules.relation(name)?.columns.iter().find(|column| column.mark == Mark::Given);
        match key.map(|column| column.kind.text.as_str()) {
            // An edit replaces a site or a variable, and never alters one.
            Some("Site" | "Var") => None,
            // A deleted method is hidden, even if its body was empty before.
            Some("Method") if name != "Hidden" => Some(Edits::Body),
            _ => Some(Edits::Classes),
        }
    }

    fn of_derived(&self, name: &str) -> Edits {
        let read = self.program.read_by(vec![name], |_| true);
        let steps =
            self.program.rules.iter().filter(|rule| read.contains(&*rule.head.relation)).flat_map(|rule| &rule.steps);
        let functions = steps.filter_map(|step| match step {
            Step::Let { value: Value::Apply(name, _), .. } => Some(Subject::Function(name.clone())),
            _ => None,
        });
        let inputs =
            read.iter().map(|name| Subject::of(self.program, name)).filter(|it| !matches!(it, Subject::OnDemand(_)));
        let follows_classes = |subject: Subject| self.of(&subject).is_none_or(|changes| changes == Edits::Classes);
        if inputs.chain(functions).all(follows_classes) { Edits::Classes } else { Edits::All }
    }
}
