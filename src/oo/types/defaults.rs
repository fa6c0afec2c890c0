//! Which default method each type takes from its interfaces.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Declared, Hierarchy, Members};
use crate::oo::syntax::tree::Span;
use crate::program::{Class, Method, Selector};

/// Two methods that meet in some type.
pub enum Conflict {
    /// The first takes the place of the second, so their signatures must agree.
    Overrides(Method, Method),
    /// The class inherits both, and neither is more specific.
    Ambiguous(Class, Method, Method),
}

/// For each position at which the answer changes, the most specific defaults from there on.
type Specific = BTreeMap<u32, SmallVec<[(Class, Method); 2]>>;

/// Spreads `defaults` over the subtypes of their interfaces. `declared` holds the methods of
/// classes, which win over any default.
pub fn inherit_defaults(
    hierarchy: &Hierarchy,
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
        let mut specific = Specific::from([(0, SmallVec::new())]);
        for &(_, interface, method) in group {
            spread(&mut specific, hierarchy, interface, method, &mut report);
        }
        for ((&start, candidates), &end) in specific.iter().zip(specific.keys().skip(1)) {
            let Some(&(_, member)) = candidates.first() else { continue };
            let run = Span { start, end };
            runs.push(Declared { key, run, member });

            let mut unsettled = Vec::new();
            let mut from = start;
            for winner in declared.within(key, run) {
                candidates.iter().for_each(|&(_, default)| report(Conflict::Overrides(winner.member, default)));
                unsettled.push(from..winner.run.start.max(from));
                from = winner.run.end.min(end);
            }
            unsettled.push(from..end);
            if let Some(&(_, rival)) = candidates.get(1)
                && let Some((_, &class)) = unsettled.into_iter().find_map(|gap| classes.range(gap).next())
            {
                report(Conflict::Ambiguous(class, member, rival));
            }
        }
    }
    Members(runs)
}

/// Adds one default. Those of its interface's supertypes are there already.
fn spread(
    specific: &mut Specific,
    hierarchy: &Hierarchy,
    interface: Class,
    method: Method,
    report: &mut impl FnMut(Conflict),
) {
    for run in hierarchy.below(interface) {
        for boundary in [run.start, run.end] {
            let before = specific.range(..=boundary).next_back().map(|(_, candidates)| candidates.clone());
            specific.insert(boundary, before.unwrap_or_default());
        }
        for (_, candidates) in specific.range_mut(run.start..run.end) {
            candidates.retain(|&mut (above, default)| {
                let overridden = hierarchy.fits(interface, above);
                if overridden {
                    report(Conflict::Overrides(method, default));
                }
                !overridden
            });
            candidates.push((interface, method));
        }
    }
}
