//! Writes random statements that the core language lacks.

use super::body::{MAX_DEPTH, Variable, Writer};
use super::plan::{ANY, FN, Signature, Type};

impl Writer<'_> {
    pub fn extension(&mut self) -> Option<()> {
        match self.dice.roll(1..=100) {
            1..=22 => self.containers(),
            23..=34 => self.field_access(),
            35..=44 => self.cast(),
            45..=54 => self.case(),
            55..=66 => self.super_call(),
            67..=72 => self.curried_closure(),
            73..=78 => {
                let value = self.existing(|_, class| class == FN || class == ANY)?;
                self.call_value(&value.name);
                Some(())
            }
            _ => {
                let to = self.declare(FN);
                let signature = self.function_value(&to);
                self.calls(&to.name, &signature);
                Some(())
            }
        }
    }

    pub fn returns(&mut self, class: Type, parameters: &[Variable]) {
        if self.dice.percent(15) {
            let early = self.value(class);
            self.text.line(format!("choose {{ return {early} }} or {{ }}"));
        }
        let parameter = self.dice.pick(parameters.iter().filter(|parameter| self.plan.fits(parameter.class, class)));
        let value = parameter.filter(|_| self.dice.percent(60)).map_or_else(|| self.value(class), |it| it.name.clone());
        self.text.line(format!("return {value}"));
    }

    /// Puts values into one or two new objects, and takes them out again.
    fn containers(&mut self) -> Option<()> {
        let index = self.dice.pick(0..self.plan.fields.len())?;
        let (owner, class) = self.plan.fields[index];
        let uses_accessors = self.dice.percent(50);
        for _ in 0..if self.routine == 0 { 2 } else { 1 } {
            let value = if self.routine == 0 { self.fresh(class) } else { self.value(class) };
            let (base, loaded) = (self.fresh(owner), self.declare(class));
            if uses_accessors {
                self.call(None, &format!("{base}.set{index}"), &[value]);
                self.call(Some(&loaded), &format!("{base}.get{index}"), &[]);
            } else {
                self.text.line(format!("{base}.a{index} = {value}"));
                self.text.line(format!("{} = {base}.a{index}", loaded.name));
            }
            self.probe(&loaded);
        }
        Some(())
    }

    fn field_access(&mut self) -> Option<()> {
        let index = self.dice.pick(0..self.plan.fields.len())?;
        let (owner, class) = self.plan.fields[index];
        let base = self.existing(|plan, class| plan.fits(class, owner))?.name;
        if self.dice.percent(50) {
            let value = self.value(class);
            self.text.line(format!("{base}.a{index} = {value}"));
        } else {
            let loaded = self.declare(class);
            self.text.line(format!("{} = {base}.a{index}", loaded.name));
            self.probe(&loaded);
        }
        Some(())
    }

    fn cast(&mut self) -> Option<()> {
        let from = self.existing(|_, _| true)?;
        let class = self.dice.pick(self.plan.subtypes(from.class))?;
        let declared = if self.dice.percent(70) { class } else { from.class };
        let to = self.declare(declared);
        self.text.line(format!("{} = {} as {}", to.name, from.name, self.plan.name(class)));
        self.probe(&to);
        Some(())
    }

    fn case(&mut self) -> Option<()> {
        let subject = self.existing(|_, _| true).filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        self.text.line(format!("case {} {{", subject.name));
        let mark = self.scope.len();
        for class in [self.dice.pick(self.plan.subtypes(subject.class)), Some(self.plan.value_type(self.dice))] {
            let arm = self.bind("c", class.unwrap_or(subject.class));
            self.text.line(format!("{}: {} {{", arm.name, self.plan.name(arm.class)));
            self.probe(&arm);
            let count = usize::from(self.dice.percent(30));
            self.statements(count);
            self.text.line("}");
            self.scope.truncate(mark);
        }
        self.text.line("}");
        self.depth -= 1;
        Some(())
    }

    fn super_call(&mut self) -> Option<()> {
        let plan = self.plan;
        plan.types[self.owner?].parent.filter(|&parent| plan.has(parent, self.routine))?;
        let routine = &plan.routines[self.routine];
        self.calls(&format!("super.{}", routine.name), &routine.signature);
        Some(())
    }

    /// A closure that returns a closure over its parameter, which is where k-CFA and m-CFA part.
    fn curried_closure(&mut self) -> Option<()> {
        let root = self.plan.root;
        let (maker, name, class) = (self.declare(FN), self.unique("l"), self.plan.name(root));
        self.text.line(format!("{} = fn {name}(held: {class}): Fn {{", maker.name));
        self.text.line("var inner: Fn");
        self.text.line(format!("inner = fn give(ignored: Any): {class} {{ return held }}"));
        self.text.line("return inner");
        self.text.line("}");
        self.calls(&maker.name, &Signature { parameters: vec![root], result: Some(FN) });
        Some(())
    }

    /// Calls a value of unknown signature, guessing the most common one.
    pub fn call_value(&mut self, callee: &str) {
        let argument = self.value(self.plan.root);
        let result = self.declare(self.plan.root);
        self.call(Some(&result), callee, &[argument]);
        self.probe(&result);
    }

    /// Assigns a pointer or a closure, and returns how it is meant to be called.
    pub fn function_value(&mut self, to: &Variable) -> Signature {
        let plan = self.plan;
        let is_method = self.dice.percent(50);
        if let Some(index) = self.callee(is_method).filter(|_| self.dice.percent(50)) {
            let routine = &plan.routines[index];
            let owner = self.dice.pick(routine.owners.iter().copied());
            let class = owner.map(|owner| format!("{}.", plan.name(owner))).unwrap_or_default();
            self.text.line(format!("{} = &{class}{}", to.name, routine.name));
            let parameters = owner.iter().chain(&routine.signature.parameters).copied().collect();
            return Signature { parameters, result: routine.signature.result };
        }
        // At the deepest level a closure must not need further function values.
        let (signature, count) = match self.depth < MAX_DEPTH {
            true => (plan.signature(self.dice), self.dice.roll(0..=1)),
            false => (Signature { parameters: vec![plan.root], result: Some(plan.root) }, 0),
        };
        let head = format!("{} = fn {}", to.name, self.unique("l"));
        self.depth += 1;
        self.body(&head, &signature, count);
        self.depth -= 1;
        signature
    }
}
