//! The `case` arms and `instanceof` tests that no value passes.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Spot;
use crate::Evidence;
use crate::program::hierarchy::Classes;
use crate::program::subtyping::Subtyping;
use crate::program::{Class, GapKind, Method, Role};

/// A branch of a reachable method that depends on a value's class.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Branch {
    /// Where its test stands.
    #[serde(flatten)]
    pub at: Spot,
    /// `case` or `instanceof`.
    pub kind: &'static str,
    /// The class that it asks for.
    pub class: String,
}

/// Whether some code can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Live,
    Uncertain,
    Dead,
}

pub(super) struct Branches<'e> {
    evidence: &'e Evidence<'e>,
    subtyping: &'e Subtyping,
    /// These two are sorted by position.
    made: Vec<Class>,
    made_in_doubt: Vec<Class>,
    has_gaps: bool,
    /// An unresolved site may move any object to any test.
    has_unresolved: bool,
    /// A class that is missing from the application may be, or make, anything.
    lacks_classes: bool,
}

impl<'e> Branches<'e> {
    pub fn new(evidence: &'e Evidence<'e>, subtyping: &'e Subtyping, made: &Classes, made_in_doubt: &Classes) -> Self {
        let [made, made_in_doubt] = [made, made_in_doubt].map(|classes| subtyping.sorted(classes.iter().copied()));
        let mut own_gaps =
            evidence.graph().gaps().filter(|&(method, _)| evidence.program().role(method) == Role::Application);
        let lacks_classes = own_gaps.any(|(_, gap)| gap.kind == GapKind::MissingClass);
        Self {
            evidence,
            subtyping,
            made,
            made_in_doubt,
            has_gaps: evidence.graph().gaps().next().is_some(),
            has_unresolved: evidence.graph().gaps().any(|(_, gap)| gap.might_call.is_some()),
            lacks_classes,
        }
    }

    /// Every branch of a reachable method.
    pub fn of(&self, method: Method) -> Vec<(Branch, Verdict)> {
        let (program, mut branches) = (self.evidence.program(), Vec::new());
        let mut earlier_arms = FxHashMap::<u32, Vec<Class>>::default();
        for (test, declared, values) in self.evidence.tests(method) {
            let earlier = test.case.and_then(|case| earlier_arms.get(&case)).map_or(&[][..], Vec::as_slice);
            let is_below = |class: Class, ancestor: Class| self.subtyping.fits(class, ancestor);
            let passes = |class: Class| {
                is_below(class, test.class)
                    && declared.is_some_and(|declared| is_below(class, declared))
                    && !earlier.iter().any(|&arm| is_below(class, arm))
            };
            let any_passes =
                |of: &[Class]| self.subtyping.fitting(of, test.class).flat_map(|part| &of[part]).any(|&it| passes(it));
            let mut values = values.map(|values| self.evidence.each(values).map(|(class, _)| class).peekable());
            // A variable that holds nothing at all is more likely filled in a way that the analysis did not see.
            let is_suspect =
                self.has_unresolved || self.has_gaps && values.as_mut().is_some_and(|values| values.peek().is_none());
            let verdict = if values.map_or_else(|| any_passes(&self.made), |mut values| values.any(passes)) {
                Verdict::Live
            } else if self.lacks_classes || any_passes(&self.made_in_doubt) || is_suspect && any_passes(&self.made) {
                Verdict::Uncertain
            } else {
                Verdict::Dead
            };
            let kind = if test.case.is_some() { "case" } else { "instanceof" };
            let at = Spot::new(program, method, test.origin);
            branches.push((Branch { at, kind, class: program.class_name(test.class) }, verdict));
            test.case.into_iter().for_each(|case| earlier_arms.entry(case).or_default().push(test.class));
        }
        branches
    }
}
