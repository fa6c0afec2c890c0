//! Holds the tuned build of `rules/queries/` to the unrewritten one.

use super::{RandomFacts, reference, tuples};
use crate::engine::compiled::queries;
use crate::engine::facts::Facts;
use crate::engine::run::Run;
use crate::engine::{Algorithm, Settings};
use crate::program::Method;

#[test]
fn tuned_doubt_equals_unrewritten() {
    let (settings, mut doubtful) = (Settings::default(), 0);
    for program in (0..150).map(RandomFacts::new) {
        let facts = Facts::new(&program);
        facts.inquiry.analysed.get_or_init(|| vec![Method(0), Method(1)]);
        let run = Run::new(&facts, &settings);
        let found = tuples(&run, &Algorithm::compiled(&queries::DOUBT).solve_whole(&run).unwrap());
        assert_eq!(found, reference::lend(&run, || reference::plain_doubt(&run)));
        doubtful += found["Doubtful"].len();
    }
    assert!(doubtful > 150, "{doubtful} methods are too few to tell");
}
