//! Stops rules that never stop growing. Only `link` can make ever more terms: all else is cut to `--depth`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::facts::Facts;
use crate::language::ast::{Rule, RuleSet, Term};

/// A context may have this many links, and one for each level to which closures nest, as k-CFA needs.
const FREE_LINKS: u32 = 3;
/// How many more all contexts may have together.
const SPARE_LINKS: u32 = 50_000;
/// How many rules the message cites.
const CITED_RULES: usize = 3;

#[derive(Default)]
pub struct LinkBudget {
    spent: u32,
    /// As last measured.
    nesting: u32,
}

impl LinkBudget {
    /// Counts a new context that has so many links. False once that is too many.
    pub fn spend(&mut self, links: u32, facts: &Facts) -> bool {
        self.spent += links.saturating_sub(FREE_LINKS + self.nesting);
        if self.spent > SPARE_LINKS {
            let nesting = nesting(facts);
            // Some of the links were free after all.
            if nesting > self.nesting {
                *self = Self { spent: 0, nesting };
            }
        }
        self.spent <= SPARE_LINKS
    }
}

/// How deeply the closures nest in the bodies that have been read.
fn nesting(facts: &Facts) -> u32 {
    let bodies = facts.lowered().bodies.iter().map(|body| body.method.0).collect_vec();
    let mut made_by = FxHashMap::default();
    for body in bodies {
        let maker = facts.this_rows(body).and_then(|[this]| facts.has_type_rows(this));
        let closures = facts.new_rows(body).map(|[.., class]| class).filter(|&it| facts.closure_rows(it).is_some());
        made_by.extend(closures.map(|closure| (closure, maker)));
    }
    let depth = |innermost| {
        let outwards =
            std::iter::successors(Some(innermost), |maker: &Option<[u32; 1]>| made_by.get(&(*maker)?[0]).copied());
        outwards.take(made_by.len()).count() as u32
    };
    made_by.values().copied().map(depth).max().unwrap_or(0)
}

/// Names the limit, and the rules that make links.
pub fn explain(rules: &RuleSet) -> String {
    let links =
        |rule: &&Rule| rule.terms().iter().any(|term| matches!(term, Term::Apply(name, _) if name.text == "link"));
    let cite = |rule: &Rule| format!("`{}` at {}:{}", rule.head.relation, rule.at.file.path, rule.at.line());
    let cited = rules.rules.iter().filter(links).take(CITED_RULES).map(cite).join(", ");
    format!(
        "its contexts keep growing, and have passed the limit of {SPARE_LINKS} spare links; see `link` in the rule for {cited}"
    )
}
