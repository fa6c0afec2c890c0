//! Which default method each type takes from its interfaces.

use std::collections::BTreeMap;

use super::{Declared, Members};
use crate::program::specific::Specific;
use crate::program::subtyping::Subtyping;
use crate::program::{Class, Method, Selector};

/// Two methods that meet in some type.
pub enum Conflict {
    /// The first takes the place of the second, so their signatures must agree.
    Overrides(Method, Method),
    /// The class inherits both, and neither is more specific.
    Ambiguous(Class, Method, Method),
}

/// Spreads `defaults` over the subtypes of their interfaces. `declared` holds the methods of
/// classes, which win over any default.
pub fn inherit_defaults(
    hierarchy: &Subtyping,
    is_interface: impl Fn(Class) -> bool,
    declared: &Members<Method>,
    mut defaults: Vec<(Selector, Class, Method)>,
    mut report: impl FnMut(Conflict),
) -> Members<Method> {
    let mut ranks = vec![0; hierarchy.order().len()];
    let mut classes = BTreeMap::new();
    for (rank, &class) in hierarchy.order().iter().enumerate() {
        ranks[class.index()] = rank;
        if !is_interface(class) {
            classes.insert(hierarchy.position(class), class);
        }
    }
    defaults.sort_by_key(|&(selector, interface, _)| (selector, ranks[interface.index()]));

    let mut runs = Vec::new();
    for group in defaults.chunk_by(|left, right| left.0 == right.0) {
        let key = group[0].0.0;
        let mut specific = Specific::default();
        for &(_, interface, method) in group {
            specific.add(hierarchy, interface, method, |default| report(Conflict::Overrides(method, default)));
        }
        for (run, candidates) in specific.runs() {
            let Some(&(_, member)) = candidates.first() else { continue };
            runs.push(Declared { key, run, member });

            let mut unsettled = Vec::new();
            let mut from = run.start;
            for winner in declared.within(key, run) {
                candidates.iter().for_each(|&(_, default)| report(Conflict::Overrides(winner.member, default)));
                unsettled.push(from..winner.run.start.max(from));
                from = winner.run.end.min(run.end);
            }
            unsettled.push(from..run.end);
            if let Some(&(_, rival)) = candidates.get(1)
                && let Some((_, &class)) = unsettled.into_iter().find_map(|gap| classes.range(gap).next())
            {
                report(Conflict::Ambiguous(class, member, rival));
            }
        }
    }
    Members(runs)
}
