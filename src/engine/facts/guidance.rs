//! Where a pre-analysis has found contexts to pay.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// In a template, the class of a position that is still blank.
pub const BLANK: u32 = u32::MAX;

/// The positions of a site's templates, in order, each with its only class or [`BLANK`].
pub type Blank = SmallVec<[(u32, u32); 2]>;

#[derive(Default)]
pub struct Guidance {
    pub sites: Choice,
    pub objects: Choice,
    /// By site.
    blanks: Vec<Blank>,
}

impl Guidance {
    pub fn blank(&self, site: u32) -> &[(u32, u32)] {
        self.blanks.get(site as usize).map_or(&[], |blank| blank)
    }

    pub fn set_blank(&mut self, site: u32, blank: Blank) {
        self.blanks.resize(self.blanks.len().max(site as usize + 1), Blank::new());
        self.blanks[site as usize] = blank;
    }
}

/// Which call sites, or which allocation sites, make contexts.
#[derive(Default)]
pub enum Choice {
    #[default]
    All,
    Only {
        starting: FxHashSet<u32>,
        extending: FxHashSet<u32>,
    },
}

impl Choice {
    /// How long a context that starts with `id` can be, if the user allows `depth`.
    pub fn depth(&self, id: u32, depth: usize) -> usize {
        match self {
            Self::Only { starting, .. } if !starting.contains(&id) => 0,
            Self::Only { extending, .. } if !extending.contains(&id) => depth.min(1),
            _ => depth,
        }
    }
}
