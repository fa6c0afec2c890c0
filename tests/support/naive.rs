//! CHA, RTA and XTA for programs in the core language, written straight from their definitions.
//!
//! It shares no code with the product, trusts its input, and repeats whole passes until nothing
//! changes.

use std::collections::{BTreeMap, BTreeSet};

/// The lab's output for `algorithm` (`cha`, `rta` or `xta`) on every program in `text`.
/// `stem` names the program of a text without headers.
pub fn output(algorithm: &str, stem: &str, text: &str) -> String {
    assert!(matches!(algorithm, "cha" | "rta" | "xta"), "no reference for {algorithm}");
    let mut programs: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in text.lines().map(|line| line.split('#').next().unwrap().trim()).filter(|line| !line.is_empty()) {
        if let Some(name) = line.strip_prefix("===") {
            programs.push((name.trim(), Vec::new()));
            continue;
        }
        if programs.is_empty() {
            programs.push((stem, Vec::new()));
        }
        // Each mark becomes a word of its own. Parentheses are always empty, so they are dropped.
        let words = &mut programs.last_mut().unwrap().1;
        for piece in line.split(|c: char| c.is_whitespace() || "()".contains(c)) {
            for part in piece.split_inclusive(PUNCTUATION) {
                let (word, mark) = part.split_at(part.trim_end_matches(PUNCTUATION).len());
                words.extend([word, mark].into_iter().filter(|word| !word.is_empty()));
            }
        }
    }
    programs.iter().map(|(name, words)| format!("=== {name}\n{}", Program::parse(words).report(algorithm))).collect()
}

const PUNCTUATION: [char; 5] = ['{', '}', ':', '=', '.'];

enum Statement<'a> {
    New { to: &'a str, class: &'a str },
    Copy { to: &'a str, from: &'a str },
    Virtual { label: &'a str, receiver: &'a str, method: &'a str },
    Call { function: &'a str },
}

#[derive(Default)]
struct Body<'a> {
    key: String,
    locals: BTreeMap<&'a str, &'a str>,
    statements: Vec<Statement<'a>>,
}

#[derive(Default)]
struct Program<'a> {
    parents: BTreeMap<&'a str, Option<&'a str>>,
    globals: BTreeMap<&'a str, &'a str>,
    bodies: Vec<Body<'a>>,
}

/// Whose class set it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Set<'a> {
    Body(usize),
    Global(&'a str),
}

/// Bodies are named by their index.
#[derive(Clone, Default, PartialEq)]
struct Facts<'a> {
    reachable: BTreeSet<usize>,
    instantiated: BTreeSet<&'a str>,
    holds: BTreeSet<(Set<'a>, &'a str)>,
    targets: BTreeSet<(&'a str, usize)>,
}

impl<'a> Program<'a> {
    fn parse(mut words: &[&'a str]) -> Self {
        let mut program = Self::default();
        while !words.is_empty() {
            let length = match *words {
                ["class", class, "extends", parent, ..] => {
                    program.parents.insert(class, Some(parent));
                    4
                }
                ["class", class, ..] => {
                    program.parents.insert(class, None);
                    2
                }
                ["global", global, ":", class, ..] => {
                    program.globals.insert(global, class);
                    4
                }
                ["func", name, ..] => {
                    program.bodies.push(Body { key: name.to_owned(), ..Body::default() });
                    2
                }
                ["method", class, ".", name, ..] => {
                    let locals = BTreeMap::from([("this", class)]);
                    program.bodies.push(Body { key: format!("{class}.{name}"), locals, ..Body::default() });
                    4
                }
                // No analysis looks at order or branches.
                ["{" | "}" | "choose" | "or", ..] => 1,
                _ => program.bodies.last_mut().unwrap().parse_statement(words),
            };
            words = &words[length..];
        }
        program
    }

    fn body(&self, key: &str) -> Option<usize> {
        self.bodies.iter().position(|body| body.key == key)
    }

    fn ancestors(&self, class: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(class), |class| self.parents[class])
    }

    fn subclasses(&self, top: &'a str) -> impl Iterator<Item = &'a str> {
        self.parents.keys().copied().filter(move |class| self.ancestors(class).any(|above| above == top))
    }

    fn lookup(&self, class: &'a str, method: &str) -> Option<usize> {
        self.ancestors(class).find_map(|above| self.body(&format!("{above}.{method}")))
    }

    /// The set that stands for a variable, and the variable's declared class.
    fn variable(&self, body: usize, name: &'a str) -> (Set<'a>, &'a str) {
        match self.bodies[body].locals.get(name) {
            Some(class) => (Set::Body(body), class),
            None => (Set::Global(name), self.globals[name]),
        }
    }

    fn flow(&self, facts: &mut Facts<'a>, from: Set<'a>, to: Set<'a>, declared: &'a str) {
        for class in self.subclasses(declared) {
            if facts.holds.contains(&(from, class)) {
                facts.holds.insert((to, class));
            }
        }
    }

    fn apply(&self, algorithm: &str, facts: &mut Facts<'a>, body: usize, statement: &Statement<'a>) {
        match *statement {
            Statement::Call { function } => facts.reachable.extend(self.body(function)),
            Statement::New { to, class } => {
                facts.instantiated.insert(class);
                facts.holds.extend([(Set::Body(body), class), (self.variable(body, to).0, class)]);
            }
            Statement::Copy { to, from } => {
                let (to, declared) = self.variable(body, to);
                self.flow(facts, self.variable(body, from).0, to, declared);
            }
            Statement::Virtual { label, receiver, method } => {
                let (from, declared) = self.variable(body, receiver);
                self.flow(facts, from, Set::Body(body), declared);
                for class in self.subclasses(declared) {
                    let receives = match algorithm {
                        "cha" => true,
                        "rta" => facts.instantiated.contains(class),
                        _ => facts.holds.contains(&(Set::Body(body), class)),
                    };
                    if let Some(target) = self.lookup(class, method).filter(|_| receives) {
                        facts.targets.insert((label, target));
                        facts.reachable.insert(target);
                        facts.holds.insert((Set::Body(target), class));
                    }
                }
            }
        }
    }

    fn solve(&self, algorithm: &str) -> Facts<'a> {
        let mut facts = Facts { reachable: self.body("main").into_iter().collect(), ..Facts::default() };
        loop {
            let before = facts.clone();
            for &body in &before.reachable {
                for statement in &self.bodies[body].statements {
                    self.apply(algorithm, &mut facts, body, statement);
                }
            }
            if facts == before {
                return facts;
            }
        }
    }

    fn report(&self, algorithm: &str) -> String {
        let facts = self.solve(algorithm);
        let line = |title: &str, is_listed: &dyn Fn(usize) -> bool| {
            let listed = (0..self.bodies.len()).filter(|&body| is_listed(body));
            let keys: Vec<_> = listed.map(|body| self.bodies[body].key.as_str()).collect();
            format!("{title}: {}\n", if keys.is_empty() { "-".to_owned() } else { keys.join(" ") })
        };
        let mut report = String::new();
        for statement in self.bodies.iter().flat_map(|body| &body.statements) {
            if let Statement::Virtual { label, .. } = *statement {
                report += &line(label, &|body| facts.targets.contains(&(label, body)));
            }
        }
        report + &line("reachable", &|body| facts.reachable.contains(&body))
    }
}

impl<'a> Body<'a> {
    /// Returns how many words the statement has.
    fn parse_statement(&mut self, words: &[&'a str]) -> usize {
        let (statement, length) = match *words {
            ["var", local, ":", class, ..] => {
                self.locals.insert(local, class);
                return 4;
            }
            ["call", function, ..] => (Statement::Call { function }, 2),
            [to, "=", "new", class, ..] => (Statement::New { to, class }, 4),
            [to, "=", from, ..] => (Statement::Copy { to, from }, 3),
            [label, ":", receiver, ".", method, ..] => (Statement::Virtual { label, receiver, method }, 5),
            _ => panic!("not a statement of the core language: {:?}", &words[..words.len().min(5)]),
        };
        self.statements.push(statement);
        length
    }
}
