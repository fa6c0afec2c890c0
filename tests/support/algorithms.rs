//! The algorithms, and how their precision compares.

/// Each algorithm, with those whose graphs must contain its own. Coarser ones come first.
pub const ALGORITHMS: &[(&str, &[&str])] = &[
    ("cha", &[]),
    ("rta", &["cha"]),
    ("xta", &["rta"]),
    ("vta", &["rta"]),
    ("0cfa", &["vta", "xta"]),
    ("pta", &["0cfa"]),
    ("cpa", &["0cfa"]),
    ("mcfa", &["pta"]),
    ("kcfa", &["pta"]),
    ("kobj", &["pta"]),
];

/// Whether the graph of `finer` must lie within that of `coarser`. An algorithm refines itself.
pub fn refines(finer: &str, coarser: &str) -> bool {
    let mut directly_above = ALGORITHMS.iter().filter(|(name, _)| *name == finer).flat_map(|(_, above)| above.iter());
    finer == coarser || directly_above.any(|above| refines(above, coarser))
}
