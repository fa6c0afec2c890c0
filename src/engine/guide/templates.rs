//! Chooses the arguments by whose classes a call's templates differ.

use smallvec::SmallVec;

use super::Survey;
use crate::engine::facts::{BLANK, Blank, Facts};

/// An argument with more classes than this is megamorphic, and gets no templates of its own.
const MOST_CLASSES: usize = 8;
/// One call makes no more templates than this; the arguments with the fewest classes come first.
const MOST_TEMPLATES: usize = 100;

/// What the pre-analysis finds in a variable.
#[derive(Clone, Copy)]
pub enum Classes {
    Only(u32),
    /// None, or several. It need not count far past [`MOST_CLASSES`].
    Count(usize),
}

pub fn classes(survey: &Survey, var: u32) -> Classes {
    let values = survey.values_of(var);
    let count = || Classes::Count(survey.run.sets.elements(values).take(MOST_CLASSES + 1).count());
    values.single().map_or_else(count, |only| Classes::Only(survey.run.class_of(only)))
}

pub fn blank(facts: &Facts, site: u32, classes: impl Fn(u32) -> Classes) -> Blank {
    let (mut blank, mut open) = (Blank::new(), SmallVec::<[(usize, u32); 8]>::new());
    for [position, var] in facts.receiver_rows(site).map(|[var]| [0, var]).into_iter().chain(facts.actual_rows(site)) {
        match classes(var) {
            Classes::Only(class) => blank.push((position, class)),
            Classes::Count(count @ 2..=MOST_CLASSES) => open.push((count, position)),
            Classes::Count(_) => {}
        }
    }
    open.sort_unstable();
    let mut templates = 1;
    for (count, position) in open {
        if templates * (count + 1) <= MOST_TEMPLATES {
            templates *= count + 1;
            blank.push((position, BLANK));
        }
    }
    blank.sort_unstable();
    blank
}
