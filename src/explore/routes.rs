//! Keeps edges out of the boxes.
//!
//! dagre gives an edge a lane in each column that it crosses, but aims its ends at the middle of a box,
//! through the boxes above and below. Here an edge runs level through a column, and bends only between two.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::drawing::{Placed, Point};

/// The height that the edges into one box spread over, and the most that lies between two.
const ARRIVALS: i32 = 20;
const ARRIVAL_GAP: i32 = 8;
/// The straight end of an edge, which its arrowhead covers.
const ARROW: i32 = 7;

/// Half the width of each column of boxes, by its centre.
pub struct Columns(BTreeMap<i32, i32>);

impl Columns {
    pub fn of<'a>(boxes: impl Iterator<Item = &'a Placed<'a>>) -> Self {
        let widths = boxes.map(|placed| (placed.centre[0], placed.size[0] / 2)).into_grouping_map().max();
        Self(widths.into_iter().collect())
    }

    /// The points at which an edge is level, given those that dagre chose.
    pub fn route(&self, from: &Placed, bends: &[Point], to: &Placed) -> Vec<Point> {
        let way = if to.centre[0] < from.centre[0] { -1 } else { 1 };
        let across = |[x, y]: Point, offset: i32| [x + way * offset, y];
        let half = |x: i32| self.0.get(&x).copied();
        // An edge that runs backwards keeps to its lane between columns too, or it would hide a forward one.
        let lane = |&bend: &Point| match half(bend[0]) {
            Some(half) => vec![across(bend, -half), across(bend, half)],
            None if way < 0 => vec![bend],
            None => Vec::new(),
        };
        let leaving = [from.size[0] / 2, half(from.centre[0]).unwrap_or(0)].map(|offset| across(from.centre, offset));
        let lanes = bends.iter().dropping(1).dropping_back(1).flat_map(lane);
        let arriving =
            [half(to.centre[0]).unwrap_or(0) + ARROW, to.size[0] / 2].map(|offset| across(to.centre, -offset));
        leaving.into_iter().dedup().chain(lanes).chain(arriving).collect()
    }
}

/// Moves apart the ends of the routes that lead into the same box, without crossing them.
pub fn spread_arrivals<'a>(routes: impl Iterator<Item = (&'a mut Vec<Point>, usize)>) {
    for mut routes in routes.map(|(route, target)| (target, route)).into_group_map().into_values() {
        routes.sort_by_key(|route| route[route.len() - 3][1]);
        let gaps = routes.len() as i32 - 1;
        let height = ARRIVALS.min(gaps * ARRIVAL_GAP);
        for (at, route) in (0..).zip(routes) {
            route.iter_mut().rev().take(2).for_each(|[_, y]| *y += at * height / gaps.max(1) - height / 2);
        }
    }
}
