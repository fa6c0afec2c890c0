//! What the source says about a body's variables, sites, objects and statements.
//!
//! An analysis keeps little of this, so the body is lowered once more, with notes, and laid beside its rows.

use rustc_hash::FxHashMap;

use super::rows::Cells;
use crate::engine::facts::Facts;
use crate::engine::run::schema::Kind;
use crate::program::{Body, Local, Method, Origin, Place, Statement};

#[derive(Default)]
pub struct Described {
    /// The name and the line of each variable, site and object that the body mentions.
    pub things: FxHashMap<(Kind, u32), (String, u32)>,
    /// The line of each statement, by its input relation and its columns after the body.
    statements: FxHashMap<&'static str, FxHashMap<Cells, u32>>,
}

impl Described {
    pub fn statement_line(&self, relation: &str, cells: &[u32]) -> Option<u32> {
        self.statements.get(relation)?.get(cells).copied()
    }
}

/// Makes names that tell the things of one body apart.
struct Describer {
    method: String,
    described: Described,
    uses: FxHashMap<(Kind, String), u32>,
}

impl Describer {
    fn new(facts: &Facts, method: Method) -> Self {
        Self { method: facts.program.method_name(method), described: Described::default(), uses: FxHashMap::default() }
    }

    fn name(&mut self, kind: Kind, id: u32, name: String, line: u32) {
        let uses = self.uses.entry((kind, name.clone())).and_modify(|uses| *uses += 1).or_insert(1);
        let name = if *uses == 1 { name } else { format!("{name}#{uses}") };
        self.described.things.insert((kind, id), (name, line));
    }

    fn at(&self, origin: Origin) -> String {
        format!("{}:{}", self.method, origin.line)
    }

    fn locals(&mut self, body: &Body, first: u32) {
        let mut names: FxHashMap<Local, (String, u32)> = FxHashMap::default();
        let parameters = (1..).zip(&body.parameters).map(|(position, &local)| (local, format!("$arg{position}")));
        let implicit = parameters.chain([(body.this, "this".to_owned()), (body.result, "$result".to_owned())]);
        names.extend(implicit.filter_map(|(local, name)| Some((local?, (name, 0)))));
        let declared = body.notes.iter().flat_map(|notes| &notes.variables);
        names.extend(declared.map(|(local, name, line)| (*local, (name.clone(), *line))));
        let mut temporaries = 0;
        for local in (0..body.locals.len()).map(Local::at) {
            let (name, line) = names.remove(&local).unwrap_or_else(|| {
                temporaries += 1;
                (format!("${temporaries}"), 0)
            });
            self.name(Kind::Var, first + local.0, format!("{}::{name}", self.method), line);
        }
    }
}

/// The sites alone, of which the facts keep enough.
pub fn describe_sites(facts: &Facts, method: Method) -> Described {
    let mut describer = Describer::new(facts, method);
    for site in facts.range(method.0, |span| span.sites) {
        let origin = facts.lowered().sites[site].origin;
        let name = facts.program.label(method, origin).map_or_else(|| describer.at(origin), str::to_owned);
        describer.name(Kind::Site, site as u32, name, origin.line);
    }
    describer.described
}

/// All but the sites.
pub fn describe(facts: &Facts, method: Method) -> Described {
    let (program, mut body) = (facts.program, Body { notes: Some(Box::default()), ..Body::default() });
    if program.lower(method, &mut body).is_err() {
        // The trace is about to fail with that error.
        return Described::default();
    }
    let mut describer = Describer::new(facts, method);
    describer.locals(&body, facts.range(method.0, |span| span.vars).start as u32);
    let notes = body.notes.take().unwrap_or_default();

    let (mut news, mut assigns) = (facts.new_rows(method.0), facts.assign_rows(method.0));
    let (mut casts, mut loads) = (facts.cast_rows(method.0), facts.load_rows(method.0));
    let (mut stores, mut offers) = (facts.store_rows(method.0), facts.offers_rows(method.0));
    let mut rejects = facts.reject_rows(method.0);
    for (index, statement) in body.statements.iter().enumerate() {
        let (relation, cells, places) = match *statement {
            Statement::New { to, .. } => ("New", next(&mut news), vec![to]),
            Statement::Pooled { .. } => ("New", next(&mut news), vec![]),
            Statement::Assign { to, from } => ("Assign", next(&mut assigns), vec![to, from]),
            Statement::Cast { .. } => ("Cast", next(&mut casts), vec![]),
            Statement::Reject { .. } => ("Reject", next(&mut rejects), vec![]),
            Statement::Load { .. } => ("Load", next(&mut loads), vec![]),
            Statement::Store { .. } => ("Store", next(&mut stores), vec![]),
            Statement::Offer { .. } => ("Offers", next(&mut offers), vec![]),
        };
        for (place, &var) in places.into_iter().zip(&cells) {
            if let Place::Global(global, _) = place {
                describer.described.things.insert((Kind::Var, var), program.global_declaration(global));
            }
        }
        match (*statement, &cells[..]) {
            (Statement::New { class, origin, .. }, &[_, object, _]) => {
                let name = format!("{}@{}", program.class_name(class), describer.at(origin));
                describer.name(Kind::Object, object, name, origin.line);
            }
            (Statement::Pooled { class, .. }, &[_, object, _]) => {
                describer.described.things.insert((Kind::Object, object), (program.class_name(class), 0));
            }
            _ => {}
        }
        let line = notes.lines.get(index).copied().unwrap_or(0);
        describer.described.statements.entry(relation).or_default().entry(cells).or_insert(line);
    }
    describer.described
}

fn next<const N: usize>(rows: &mut impl Iterator<Item = [u32; N]>) -> Cells {
    rows.next().into_iter().flatten().collect()
}
