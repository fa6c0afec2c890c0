//! Writes the bodies of a random program, and the statements of the core language.
//!
//! Statements mostly use the values made just before them and put their results in new
//! variables. Flows then stay apart, and a finer analysis has something to gain.

use super::dice::Dice;
use super::plan::{ANY, FN, Plan, Signature, Type};
use super::text::Text;

/// How deeply blocks nest within a body.
pub const MAX_DEPTH: usize = 2;

pub fn write_program(name: &str, plan: &Plan, dice: &mut Dice) -> String {
    let mut text = Text::new(name);
    plan.declare(&mut text);
    let mut writer = Writer {
        plan,
        dice,
        text,
        scope: Vec::new(),
        routine: 0,
        owner: None,
        may_recurse: false,
        depth: 0,
        names: 0,
        labels: 0,
    };
    for (index, routine) in plan.routines.iter().enumerate() {
        writer.routine = index;
        if routine.owners.is_empty() {
            writer.routine(None);
        }
        for &owner in &routine.owners {
            writer.routine(Some(owner));
        }
    }
    writer.text.finish()
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub class: Type,
}

pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub dice: &'a mut Dice,
    pub text: Text,
    /// The locals that can be used here, oldest first.
    pub scope: Vec<Variable>,
    pub routine: usize,
    pub owner: Option<Type>,
    /// Whether earlier routines may be called. Only a branch that can be avoided does so, or most
    /// programs would never get past their first call.
    may_recurse: bool,
    pub depth: usize,
    names: usize,
    labels: usize,
}

impl Writer<'_> {
    fn routine(&mut self, owner: Option<Type>) {
        let plan = self.plan;
        let routine = &plan.routines[self.routine];
        (self.owner, self.names) = (owner, 0);
        self.scope = owner.map(|class| Variable { name: "this".to_owned(), class }).into_iter().collect();
        let mut signature = routine.signature.clone();
        let (head, statements) = match owner {
            Some(owner) => {
                // An override may ask for less, if nothing overrides it in turn.
                let is_leaf = !plan.types[owner].is_interface && plan.subtypes(owner).count() == 1;
                if is_leaf && self.dice.percent(15) {
                    signature.parameters.fill(ANY);
                }
                let is_bare = self.routine + 1 == plan.routines.len() && self.dice.percent(70);
                (format!("method {}.{}", plan.name(owner), routine.name), if is_bare { 0..=0 } else { 0..=2 })
            }
            None if self.routine == 0 => ("func main".to_owned(), if plan.is_extended { 5..=9 } else { 9..=14 }),
            None => (format!("func {}", routine.name), if plan.is_extended { 0..=2 } else { 3..=6 }),
        };
        let count = self.dice.roll(statements);
        self.body(&head, &signature, count);
    }

    pub fn body(&mut self, head: &str, signature: &Signature, statements: usize) {
        let (plan, mark) = (self.plan, self.scope.len());
        let parameters: Vec<_> = signature.parameters.iter().map(|&class| self.bind("p", class)).collect();
        let list: Vec<_> = parameters.iter().map(|it| format!("{}: {}", it.name, plan.name(it.class))).collect();
        let list = if plan.is_extended { format!("({})", list.join(", ")) } else { String::new() };
        let result = signature.result.map(|class| format!(": {}", plan.name(class))).unwrap_or_default();
        self.text.line(format!("{head}{list}{result} {{"));
        self.statements(statements);
        if let Some(class) = signature.result {
            self.returns(class, &parameters);
        }
        self.text.line("}");
        self.scope.truncate(mark);
    }

    pub fn statements(&mut self, count: usize) {
        for _ in 0..count {
            // A statement gives up if the plan has nothing for it to use.
            while self.statement().is_none() {}
        }
    }

    fn statement(&mut self) -> Option<()> {
        if self.plan.is_extended && self.dice.percent(55) {
            return self.extension();
        }
        match self.dice.roll(1..=100) {
            1..=35 => self.virtual_call(),
            36..=58 => self.direct_call(),
            59..=70 => {
                let to = self.assignable();
                self.allocate(&to)
            }
            71..=87 => self.copy(),
            _ => self.choose(),
        }
    }

    fn copy(&mut self) -> Option<()> {
        let to = self.assignable();
        let from = self.existing(|plan, class| plan.fits(class, to.class)).filter(|from| from.name != to.name);
        let from = from.map_or_else(|| self.fresh(to.class), |from| from.name);
        self.text.line(format!("{} = {from}", to.name));
        Some(())
    }

    fn choose(&mut self) -> Option<()> {
        (self.depth < MAX_DEPTH).then_some(())?;
        self.depth += 1;
        for branch in 0..[2, 2, 2, 3][self.dice.roll(0..=3)] {
            let may_recurse = self.may_recurse;
            self.may_recurse |= branch == 0;
            self.text.line(if branch == 0 { "choose {" } else { "} or {" });
            let count = self.dice.roll(usize::from(branch == 0)..=1);
            self.statements(count);
            self.may_recurse = may_recurse;
        }
        self.text.line("}");
        self.depth -= 1;
        Some(())
    }

    /// A method, or a function other than `main`, that may be called from here.
    pub fn callee(&mut self, is_method: bool) -> Option<usize> {
        let routines = &self.plan.routines;
        let first = if self.may_recurse { 1 } else { self.routine + 1 };
        self.dice.pick((first..routines.len()).filter(|&index| routines[index].owners.is_empty() != is_method))
    }

    fn direct_call(&mut self) -> Option<()> {
        let callee = &self.plan.routines[self.callee(false)?];
        self.calls(&format!("call {}", callee.name), &callee.signature);
        Some(())
    }

    fn virtual_call(&mut self) -> Option<()> {
        let (plan, method) = (self.plan, self.callee(true)?);
        let receiver = match self.existing(|plan, class| plan.understands(class, method)) {
            Some(variable) if self.dice.percent(70) => variable.name,
            _ if plan.understands(plan.root, method) => self.fresh(plan.root),
            _ => return None,
        };
        let callee = &plan.routines[method];
        self.calls(&format!("{receiver}.{}", callee.name), &callee.signature);
        Some(())
    }

    /// Writes one call, or two with other arguments: contexts matter only where callers differ.
    pub fn calls(&mut self, callee: &str, signature: &Signature) {
        let twice = !signature.parameters.is_empty() && self.depth == 0 && self.dice.percent(50);
        for _ in 0..=usize::from(twice) {
            let arguments: Vec<_> = signature
                .parameters
                .iter()
                .map(|&class| if twice { self.fresh(class) } else { self.value(class) })
                .collect();
            let result = signature.result.filter(|_| self.dice.percent(90)).map(|class| self.declare(class));
            self.call(result.as_ref(), callee, &arguments);
            if let Some(result) = result {
                self.probe(&result);
            }
        }
    }

    pub fn call(&mut self, result: Option<&Variable>, callee: &str, arguments: &[String]) {
        let is_direct = callee.starts_with("call ");
        self.labels += usize::from(!is_direct);
        let label = if is_direct { String::new() } else { format!("s{}: ", self.labels) };
        let result = result.map(|result| format!("{} = ", result.name)).unwrap_or_default();
        let arguments =
            if is_direct && arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        self.text.line(format!("{label}{result}{callee}{arguments}"));
    }

    /// Makes what `variable` holds show in the call graph.
    pub fn probe(&mut self, variable: &Variable) {
        let (plan, last) = (self.plan, self.plan.routines.len() - 1);
        if variable.class == FN {
            self.call_value(&variable.name);
        } else if self.routine < last && plan.understands(variable.class, last) {
            self.call(None, &format!("{}.{}", variable.name, plan.routines[last].name), &[]);
        }
    }

    /// A variable in scope whose type is accepted: most often the newest local.
    pub fn existing(&mut self, accepts: impl Fn(&Plan, Type) -> bool) -> Option<Variable> {
        let plan = self.plan;
        if self.dice.percent(if plan.is_extended { 10 } else { 35 }) {
            return Some(self.global()).filter(|global| accepts(plan, global.class));
        }
        let mut locals = self.scope.iter().filter(|local| accepts(plan, local.class));
        if self.dice.percent(50) { locals.next_back() } else { self.dice.pick(locals) }.cloned()
    }

    /// A variable or `null` that fits `declared`.
    pub fn value(&mut self, declared: Type) -> String {
        match self.existing(|plan, class| plan.fits(class, declared)) {
            _ if self.dice.percent(4) => "null".to_owned(),
            Some(variable) => variable.name,
            None => self.fresh(declared),
        }
    }

    /// A new local of type `declared`, holding a new value if there can be one.
    pub fn fresh(&mut self, declared: Type) -> String {
        let variable = self.declare(declared);
        if declared == FN {
            self.function_value(&variable);
        } else {
            self.allocate(&variable);
        }
        variable.name
    }

    fn allocate(&mut self, to: &Variable) -> Option<()> {
        let plan = self.plan;
        let concrete = || plan.subtypes(to.class).filter(|&class| plan.types[class].is_concrete);
        let allows_rare = self.owner.is_some_and(|owner| plan.types[owner].is_rare);
        let preferred = self.dice.pick(concrete().filter(|&class| allows_rare || !plan.types[class].is_rare));
        let class = preferred.or_else(|| self.dice.pick(concrete()))?;
        self.text.line(format!("{} = new {}", to.name, plan.name(class)));
        Some(())
    }

    fn assignable(&mut self) -> Variable {
        if self.dice.percent(50) {
            return self.global();
        }
        let local = self.dice.pick(self.scope.iter().filter(|local| local.name != "this")).cloned();
        local.filter(|_| self.dice.percent(60)).unwrap_or_else(|| {
            let class = self.plan.value_type(self.dice);
            self.declare(class)
        })
    }

    fn global(&mut self) -> Variable {
        let index = self.dice.roll(0..=self.plan.globals.len() - 1);
        Variable { name: format!("g{index}"), class: self.plan.globals[index] }
    }

    pub fn declare(&mut self, class: Type) -> Variable {
        let variable = self.bind("v", class);
        self.text.line(format!("var {}: {}", variable.name, self.plan.name(class)));
        variable
    }

    pub fn bind(&mut self, prefix: &str, class: Type) -> Variable {
        let variable = Variable { name: self.unique(prefix), class };
        self.scope.push(variable.clone());
        variable
    }

    /// A name that is new in this routine.
    pub fn unique(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }
}
