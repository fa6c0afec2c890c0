//! Programs that no front end would write: any statement on any variables, well typed or not.

use fastrand::Rng;

use crate::Result;
use crate::program::*;

const SELECTORS: u32 = 4;

pub struct RandomFacts {
    name: String,
    classes: Vec<ClassFacts>,
    defined: Vec<[Option<Method>; SELECTORS as usize]>,
    bodies: Vec<Body>,
}

impl RandomFacts {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        // Some programs have more classes than a word of a bitset holds.
        let (classes, methods) = (if seed % 10 == 9 { 140 } else { rng.u32(2..9) }, rng.u32(3..12));
        let class = |rng: &mut Rng, at: u32| ClassFacts {
            parent: (at > 0).then(|| Class(rng.u32(..at.min(6)))),
            interfaces: (0..rng.u32(..2).min(at)).map(|_| Class(rng.u32(..at))).collect(),
            concrete: rng.bool(),
            closure: false,
        };
        Self {
            name: format!("random facts {seed}"),
            classes: (0..classes).map(|at| class(rng, at)).collect(),
            defined: (0..classes)
                .map(|_| {
                    std::array::from_fn(|at| {
                        (rng.u32(..if at == 3 { classes } else { 2 }) == 0).then(|| Method(rng.u32(..methods)))
                    })
                })
                .collect(),
            bodies: (0..methods).map(|_| body(rng, classes, methods)).collect(),
        }
    }
}

fn body(rng: &mut Rng, classes: u32, methods: u32) -> Body {
    let declared = |rng: &mut Rng| Class(if rng.u8(..4) > 0 { 0 } else { rng.u32(..classes.min(6)) });
    let local = |rng: &mut Rng| Local(rng.u32(..4));
    let maybe = |rng: &mut Rng| (rng.u8(..5) > 0).then(|| local(rng));
    let place = |rng: &mut Rng| match rng.u32(..6) {
        global @ 0..2 => Place::Global(Global(global), Class(global)),
        _ => Place::Local(local(rng)),
    };
    let mut body = Body {
        locals: (0..4).map(|_| declared(rng)).collect(),
        this: maybe(rng),
        parameters: (0..rng.u8(..3)).map(|_| maybe(rng)).collect(),
        result: maybe(rng),
        ..Body::default()
    };
    let origin = Origin::default();
    for _ in 0..rng.u8(2..9) {
        let (class, field) = (Class(rng.u32(..classes)), Field(rng.u32(..2)));
        body.statements.push(match rng.u8(..9) {
            0..3 => Statement::New { to: place(rng), class, origin },
            3 => Statement::Pooled { to: local(rng), class, origin },
            4 => Statement::Assign { to: place(rng), from: place(rng) },
            5 if rng.bool() => Statement::Reject { to: local(rng), from: local(rng), class },
            5 => Statement::Cast { to: local(rng), from: local(rng) },
            6 => Statement::Load { to: local(rng), base: local(rng), field },
            7 => Statement::Store { base: local(rng), field, from: local(rng), declared: declared(rng) },
            _ => Statement::Offer { topic: Topic(rng.u32(..2)), callee: Method(rng.u32(..methods)) },
        });
    }
    for _ in 0..rng.u8(1..4) {
        let target = match rng.u8(..6) {
            0 => Target::Offered(Topic(rng.u32(..2))),
            1 | 2 => Target::Direct(Method(rng.u32(..methods))),
            _ => Target::Virtual { declared: declared(rng), selector: Selector(rng.u32(..SELECTORS)) },
        };
        let arguments = body.pass((0..rng.u8(..3)).map(|_| maybe(rng)));
        body.calls.push(Call {
            target,
            kind: if rng.u8(..8) == 0 { CallKind::Initialiser } else { CallKind::Written },
            receiver: maybe(rng),
            arguments,
            result: maybe(rng),
            origin,
        });
    }
    let might_call = Some(Method(body.statements.len() as u32 % methods));
    body.gaps.push(Gap { kind: GapKind::Reflection, subject: String::new(), origin, might_call });
    body
}

impl Program for RandomFacts {
    fn name(&self) -> &str {
        &self.name
    }

    fn classes(&self) -> &[ClassFacts] {
        &self.classes
    }

    fn entries(&self) -> &[Method] {
        &[Method(0)]
    }

    fn methods(&self) -> Vec<Method> {
        (0..self.bodies.len()).map(Method::at).collect()
    }

    fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        self.defined[class.index()][selector.index()]
    }

    /// One selector goes without, and the others may list a class too many.
    fn definers(&self, selector: Selector) -> Option<Vec<Class>> {
        let is_listed = |&class: &Class| self.defines(class, selector).is_some() || class.0 == selector.0;
        (selector.0 > 0).then(|| (0..self.classes.len()).map(Class::at).filter(is_listed).collect())
    }

    fn lower(&self, method: Method, body: &mut Body) -> Result<()> {
        body.clone_from(&self.bodies[method.index()]);
        Ok(())
    }

    fn role(&self, _: Method) -> Role {
        Role::Application
    }

    fn method_name(&self, method: Method) -> String {
        format!("m{}", method.0)
    }

    fn class_name(&self, class: Class) -> String {
        format!("C{}", class.0)
    }

    fn selector_name(&self, selector: Selector) -> String {
        format!("s{}", selector.0)
    }
}
