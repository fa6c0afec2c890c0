//! Chooses the arguments by whose classes a call's templates differ.

use smallvec::SmallVec;

use super::Survey;
use crate::engine::terms::BLANK;

/// An argument with more classes than this is megamorphic, and gets no templates of its own.
const MOST_CLASSES: usize = 8;
/// One call makes no more templates than this; the arguments with the fewest classes come first.
const MOST_TEMPLATES: usize = 100;

pub type Blank = SmallVec<[(u32, u32); 2]>;

pub fn blank(survey: &Survey, site: u32) -> Blank {
    let run = survey.run;
    let passed = run.facts.receiver_rows(site).map(|[var]| [0, var]).into_iter().chain(run.facts.actual_rows(site));
    let counted = passed.map(|[position, var]| {
        let values = survey.values_of(var);
        (run.sets.elements(values).take(MOST_CLASSES + 1).count(), position, values)
    });
    let mut counted: SmallVec<[_; 8]> = counted.collect();
    counted.sort_unstable_by_key(|&(classes, position, _)| (classes, position));

    let (mut templates, mut blank) = (1, Blank::new());
    for (classes, position, values) in counted {
        if let Some(only) = values.single() {
            blank.push((position, run.class_of(only)));
        } else if (2..=MOST_CLASSES).contains(&classes) && templates * (classes + 1) <= MOST_TEMPLATES {
            templates *= classes + 1;
            blank.push((position, BLANK));
        }
    }
    blank.sort_unstable();
    blank
}
