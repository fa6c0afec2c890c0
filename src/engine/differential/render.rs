//! Builds the differential dataflow for a [`Plan`]. Every worker builds the same one.
//!
//! In each round of a fixed point, timely tracks progress through every operator of the loop, and for a
//! small edit that is most of the cost. So all rules of a phase share as few operators as they need, and rows
//! carry their node. In a round, rows are made distinct, scanned, indexed and joined, in that order.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use differential_dataflow::input::InputSession;
use differential_dataflow::operators::join::join_traces;
use differential_dataflow::trace::implementations::{KeyBatcher, KeyBuilder, KeySpine};
use differential_dataflow::{AsCollection, ExchangeData, Hashable, VecCollection};
use timely::container::{CapacityContainerBuilder, PushInto};
use timely::dataflow::channels::pact::{Exchange, Pipeline};
use timely::dataflow::operators::generic::Operator;
use timely::dataflow::operators::vec::Broadcast;
use timely::dataflow::operators::{ConnectLoop, Exchange as _, Feedback};
use timely::dataflow::{ProbeHandle, Scope};
use timely::order::Product;
use timely::worker::Worker;

use super::mirror::{Extent, Mirror, News};
use super::pacer::Pacer;
use super::phase::{Key, Phase, Runner, Side, Tagged};
use super::plan::{Plan, Row, row};
use super::sorter::sort;

/// How many updates have gone before.
pub type Epoch = u32;
/// How many more times a row is there.
pub type Diff = i32;
/// An epoch, and a round of its fixed point.
pub type Time = Product<Epoch, u32>;
pub type Collection<'s, D> = VecCollection<'s, Time, D, Diff>;
type Builder<D> = CapacityContainerBuilder<Vec<(D, Time, Diff)>>;

/// The worker that has the oracle, and gets the outputs.
const LEADER: u64 = 0;

/// Tables of up to so many columns are made distinct in a compact form. Few rules have others.
const NARROW: usize = 3;

/// One worker's ends of a dataflow.
pub struct Ends {
    /// For the rows of the nodes that have no stages.
    pub input: InputSession<Epoch, Tagged, Diff>,
    pub probe: ProbeHandle<Epoch>,
    pub mirror: Rc<RefCell<Mirror>>,
    /// Changes to the plan's outputs, each with its position among those.
    pub changes: Rc<RefCell<Vec<(usize, Row, Diff)>>>,
}

pub fn render(worker: &mut Worker, plan: &Plan) -> Ends {
    let (mirror, changes) = Default::default();
    let mut ends = Ends { input: InputSession::new(), probe: ProbeHandle::new(), mirror, changes };
    worker.dataflow(|outer| {
        let mut known = ends.input.to_collection(outer);
        for number in 0..plan.phases.len() {
            let phase = Rc::new(Phase::new(plan, number, outer.peers() > 1, &ends.mirror));
            let exported = outer.iterative(|scope| {
                Loop { scope, phase, mirror: &ends.mirror }.fixed_point(known.clone().enter(scope)).leave(outer)
            });
            known = known.concat(exported);
        }
        let (changes, outputs) = (Rc::clone(&ends.changes), plan.outputs.clone());
        let note = move |(Tagged { node, row }, _, diff): &(Tagged, Epoch, Diff)| {
            let output = outputs.iter().position(|&output| output == *node as usize);
            changes.borrow_mut().extend(output.map(|output| (output, *row, *diff)));
        };
        known.inner.exchange(|_| LEADER).as_collection().inspect(note).probe_with(&ends.probe);
    });
    ends
}

struct Loop<'s, 'a> {
    scope: Scope<'s, Time>,
    phase: Rc<Phase>,
    mirror: &'a Rc<RefCell<Mirror>>,
}

/// The rows that the stages make of each pair from two indexes.
macro_rules! join {
    ($phase:expr, $left:expr, $right:expr) => {{
        let phase = Rc::clone($phase);
        let meet = join_traces::<_, _, _, _, Builder<Tagged>>(
            $left,
            $right,
            "Join",
            move |key: &Key, (meeting, left): &(u32, Row), right, time, times: &Diff, other_times: &Diff, out| {
                for runner in &phase.meetings[*meeting as usize] {
                    let diff = times * other_times * if runner.subtracts { -1 } else { 1 };
                    runner.run([&key[1..], left, right], &mut |row| {
                        out.push_into((Tagged { node: runner.target, row }, time, diff))
                    });
                }
            },
        );
        meet.as_collection()
    }};
}

impl<'s> Loop<'s, '_> {
    /// The rows that are wanted outside the phase, given those of earlier ones.
    fn fixed_point(&self, known: Collection<'s, Tagged>) -> Collection<'s, Tagged> {
        let (handle, of_last_round) = self.scope.feedback(Product::new(0, 1));
        let present = self.distinct(of_last_round.as_collection()).chain([known]);
        let scanned = self.announced(self.scan(differential_dataflow::collection::concatenate(self.scope, present)));

        let phase = Rc::clone(&self.phase);
        let (left, narrow, wide, exported, made) =
            sort!(scanned, |(tagged, is_present), time, (left, narrow, wide, exported, made)| {
                let Tagged { node, row } = &tagged;
                let route = &phase.routes[*node as usize];
                if !is_present {
                    return made(tagged, time);
                }
                for indexing in &route.indexings {
                    let (key, rest) = (indexing.key(row), indexing.rest(row));
                    match indexing.side {
                        Side::Left(meeting) => left((key, (meeting, rest)), time),
                        Side::Narrow => narrow((key, [rest[0]]), time),
                        Side::Wide => wide((key, rest), time),
                    }
                }
                if route.is_exported {
                    exported(tagged, time);
                }
            });
        let left = left.arrange_by_key();
        let joined = [
            self.phase.has(Side::Narrow).then(|| join!(&self.phase, left.clone(), narrow.arrange_by_key())),
            self.phase.has(Side::Wide).then(|| join!(&self.phase, left, wide.arrange_by_key())),
        ];
        let joined = joined.into_iter().flatten().map(|rows| self.finish_at_leader(rows));
        made.concatenate(joined).inner.connect_loop(handle);
        exported
    }

    /// Moves rows on to this round. Those of a table come out once each.
    fn distinct(&self, made: Collection<'s, Tagged>) -> impl Iterator<Item = Collection<'s, Tagged>> {
        let phase = Rc::clone(&self.phase);
        let mut pacer = Pacer::default();
        // Each row goes to one pacer, wherever it was made. The hash is the one by which `distinct` would move it.
        let place = |(tagged, ..): &(Tagged, Time, Diff)| narrow_form(tagged).hashed();
        let made = if self.scope.peers() > 1 { made.inner.exchange(place).as_collection() } else { made };
        let (narrow, wide, others) = sort!(made, |tagged, time, (narrow, wide, others)| {
            let (route, next) = (&phase.routes[tagged.node as usize], time.inner + 1);
            let round = route.paced.map_or(next, |column| pacer.round(tagged.row[column], next));
            let time = Product::new(time.outer, round);
            match (route.is_distinct, route.width) {
                (true, 0..=NARROW) => narrow((narrow_form(&tagged), ()), time),
                (true, _) => wide((tagged, ()), time),
                (false, _) => others(tagged, time),
            }
        });
        let widen = |&[node, ref columns @ ..]: &[u32; NARROW + 1]| Tagged { node, row: row(*columns) };
        let is_used = |is_narrow: bool| {
            self.phase.routes.iter().any(|route| route.is_distinct && (route.width <= NARROW) == is_narrow)
        };
        let tables =
            [is_used(true).then(|| once_each(narrow, widen)), is_used(false).then(|| once_each(wide, |&it| it))];
        tables.into_iter().flatten().chain([others])
    }

    /// The rows that are there now (true), with those that the scans make for the next round (false).
    fn scan(&self, rows: Collection<'s, Tagged>) -> Collection<'s, (Tagged, bool)> {
        fn follow(phase: &Phase, tagged: Tagged, emit: &mut dyn FnMut((Tagged, bool))) {
            let route = &phase.routes[tagged.node as usize];
            if route.is_exported || !route.indexings.is_empty() {
                emit((tagged, true));
            }
            for runner @ &Runner { target: node, .. } in &route.scans {
                runner.run([&tagged.row, &[], &[]], &mut |row| match phase.routes[node as usize].is_immediate {
                    true => follow(phase, Tagged { node, row }, emit),
                    false => emit((Tagged { node, row }, false)),
                });
            }
        }
        self.where_needed(rows, follow)
    }

    /// Runs the steps that a worker without the oracle has left undone after a join.
    fn finish_at_leader(&self, rows: Collection<'s, Tagged>) -> Collection<'s, Tagged> {
        let finish = |phase: &Phase, tagged: Tagged, emit: &mut dyn FnMut(Tagged)| match &phase.routes
            [tagged.node as usize]
            .rest_of_join
        {
            Some(runner) => runner.run([&tagged.row, &[], &[]], &mut |row| emit(Tagged { node: runner.target, row })),
            None => emit(tagged),
        };
        if self.scope.peers() == 1 { rows } else { self.announced(self.where_needed(rows, finish)) }
    }

    /// Runs `work` on each row where it is or, if its node needs the oracle, at the leader.
    fn where_needed<D: Clone + 'static>(
        &self,
        rows: Collection<'s, Tagged>,
        work: impl Fn(&Phase, Tagged, &mut dyn FnMut(D)) + 'static,
    ) -> Collection<'s, D> {
        let (phase, routing, here) = (Rc::clone(&self.phase), Rc::clone(&self.phase), self.scope.index() as u64);
        let worker = move |(tagged, ..): &(Tagged, Time, Diff)| {
            if routing.routes[tagged.node as usize].needs_oracle { LEADER } else { here }
        };
        let results = rows.inner.unary::<Builder<D>, _, _, _>(Exchange::new(worker), "Scan", |_, _| {
            move |input, output| {
                input.for_each(|capability, updates| {
                    let mut session = output.session(&capability);
                    for (tagged, time, diff) in updates.drain(..) {
                        work(&phase, tagged, &mut |result| session.give((result, time, diff)));
                    }
                });
            }
        });
        results.as_collection()
    }

    /// The same rows, held back from every index until all workers know the terms that the leader has made for them.
    fn announced<D: Clone + 'static>(&self, rows: Collection<'s, D>) -> Collection<'s, D> {
        if self.scope.peers() == 1 {
            return rows;
        }
        let (told, learning, is_leader) =
            (Rc::clone(self.mirror), Rc::clone(self.mirror), self.scope.index() as u64 == LEADER);
        let news =
            rows.clone().inner.unary::<CapacityContainerBuilder<Vec<News>>, _, _, _>(Pipeline, "Tell", |_, _| {
                let mut sent: Vec<(Time, Extent)> = Vec::new();
                move |input, output| {
                    input.for_each(|capability, updates| {
                        // Rounds can pass here out of order, and news that went with a later one may come too late.
                        let time = capability.retain_stamp(0).iter().map(|held| *held.time()).min();
                        let Some(time) = time.filter(|_| is_leader && !updates.is_empty()) else { return };
                        let known = sent.iter().rfind(|(then, _)| *then <= time).map_or([0, 0], |&(_, extent)| extent);
                        if let Some(news) = told.borrow().news(known) {
                            sent.push((time, told.borrow().extent()));
                            output.session(&capability).give(news);
                        }
                    });
                }
            });
        let nothing = news.broadcast().unary::<Builder<D>, _, _, _>(Pipeline, "Learn", |_, _| {
            move |input, _| input.for_each(|_, news| news.drain(..).for_each(|news| learning.borrow_mut().learn(news)))
        });
        rows.concat(nothing.as_collection())
    }
}

#[inline]
fn narrow_form(Tagged { node, row }: &Tagged) -> [u32; NARROW + 1] {
    [*node, row[0], row[1], row[2]]
}

/// This is `distinct`, with fewer operators round it.
fn once_each<'s, K: ExchangeData + Hash>(
    rows: Collection<'s, (K, ())>,
    tagged: fn(&K) -> Tagged,
) -> Collection<'s, Tagged> {
    let counted = rows.arrange::<_, KeySpine<K, Time, Diff>>(KeyBatcher::new);
    let once = counted.reduce_abelian::<_, KeyBuilder<K, Time, Diff>, KeySpine<K, Time, Diff>, _, _>(
        "Distinct",
        |_, _, output| output.push(((), 1)),
        |batch, key, updates| {
            batch.clear();
            batch.extend(updates.drain(..).map(|((), time, diff)| ((key.clone(), ()), time, diff)));
        },
    );
    once.as_collection(move |key, ()| tagged(key))
}
