//! Checks everything outside bodies: types, globals, fields and signatures.

use super::Checker;
use crate::oo::checked::{BodyInfo, BodyKind, BuiltIns, ClassKind, SelectorKind};
use crate::oo::diagnostic::Diagnostic;
use crate::oo::syntax::symbol::Symbol;
use crate::oo::syntax::tree::{Name, Span, TypeDecl, TypeKind};
use crate::oo::types::{Conflict, Declared, Members, UNKNOWN, fits, inherit_defaults};
use crate::program::subtyping::Subtyping;
use crate::program::{Class, ClassFacts, Field, Global, Method, Place, Selector};

impl Checker<'_, '_> {
    /// Returns `None` if there is no hierarchy to check the bodies against.
    pub(super) fn declarations(&mut self) -> Option<()> {
        self.name_types();
        self.hierarchy()?;
        self.globals();
        self.fields();
        self.signatures();
        self.methods();
        self.main();
        Some(())
    }

    fn name_types(&mut self) {
        let types = &self.tree.types;
        self.program.class_kinds.reserve(types.len());
        for (index, declaration) in types.iter().enumerate() {
            let symbol = declaration.name.symbol;
            let is_interface = declaration.kind == TypeKind::Interface;
            self.program.class_kinds.push(if is_interface {
                ClassKind::Interface(symbol)
            } else {
                ClassKind::Class(symbol)
            });
            if *self.meaning(symbol).class.get_or_insert(Class::at(index)) != Class::at(index) {
                self.duplicate(if is_interface { "interface" } else { "class" }, declaration.name);
            }
        }
        if self.tree.extended {
            let [any, function] = [Symbol::ANY_TYPE, Symbol::FN_TYPE].map(|symbol| {
                let class = Class::at(self.program.class_kinds.len());
                self.program.class_kinds.push(ClassKind::BuiltIn(symbol));
                self.meaning(symbol).class.get_or_insert(class);
                class
            });
            self.program.built_ins = Some(BuiltIns { any, function });
        }
    }

    fn hierarchy(&mut self) -> Option<()> {
        let tree = self.tree;
        let root = self.program.built_ins.map(|built_ins| built_ins.any);
        let mut classes = Vec::with_capacity(self.program.class_kinds.len());
        for (index, declaration) in tree.types.iter().enumerate() {
            let parent = declaration.parent.and_then(|name| self.parent(Class::at(index), name)).or(root);
            let interfaces = self.interfaces(declaration);
            classes.push(ClassFacts {
                parent,
                interfaces,
                concrete: declaration.kind == TypeKind::Class,
                closure: false,
            });
        }
        if root.is_some() {
            classes.extend([ClassFacts::default(), ClassFacts { parent: root, ..ClassFacts::default() }]);
        }
        self.program.classes = classes;
        let (class, problem) = match Subtyping::new(&self.program.classes) {
            Ok(hierarchy) => {
                self.program.hierarchy = hierarchy;
                let Some(class) = self.program.hierarchy.tangled() else { return Some(()) };
                (class, "is part of a hierarchy that is too tangled to index")
            }
            Err(class) => (class, "extends itself"),
        };
        self.fatal(tree.types[class.index()].name, format!("interface {} {problem}", self.quote(class)));
        None
    }

    fn parent(&mut self, child: Class, name: Name) -> Option<Class> {
        let parent = self.class(name);
        let (message, help) = match *self.program.class_kinds.get(parent.index())? {
            ClassKind::Class(_) if parent < child => return Some(parent),
            ClassKind::BuiltIn(Symbol::ANY_TYPE) => return Some(parent),
            ClassKind::Class(_) if parent == child => ("extends itself", None),
            ClassKind::Class(_) => ("must be declared before its subclass", Some("move its declaration up")),
            ClassKind::Interface(_) => ("is an interface, not a class", Some("write `implements`")),
            _ => ("cannot be extended", None),
        };
        self.error_with(name, format!("{} {message}", self.quote(parent)), help);
        None
    }

    fn interfaces(&mut self, declaration: &TypeDecl) -> Box<[Class]> {
        let names = &self.tree.lists[declaration.interfaces.range()];
        let resolve = |&name: &Name| {
            let class = self.class(name);
            if class != UNKNOWN && !self.program.is_interface(class) {
                self.error(name, format!("{} is not an interface", self.quote(class)));
                return None;
            }
            (class != UNKNOWN).then_some(class)
        };
        names.iter().filter_map(resolve).collect()
    }

    fn globals(&mut self) {
        for (index, global) in self.tree.globals.iter().enumerate() {
            let declared = self.class(global.class);
            self.program.layout.globals.push((global.name, declared));
            let place = Place::Global(Global::at(index), declared);
            if *self.meaning(global.name.symbol).global.get_or_insert(place) != place {
                self.duplicate("global", global.name);
            }
        }
    }

    /// The type that a method or a field is declared on.
    fn owner(&mut self, name: Name) -> Class {
        let class = self.class(name);
        if let Some(ClassKind::BuiltIn(_)) = self.program.class_kinds.get(class.index()) {
            self.fatal(name, format!("{} cannot have members", self.quote(class)));
            return UNKNOWN;
        }
        class
    }

    fn fields(&mut self) {
        let tree = self.tree;
        let mut declared = Vec::new();
        for (index, &(owner_name, field)) in tree.fields.iter().enumerate() {
            let (owner, class) = (self.owner(owner_name), self.class(field.class));
            self.program.fields.push((owner, class));
            if owner != UNKNOWN && self.program.is_interface(owner) {
                self.error(owner_name, "an interface cannot have fields");
            } else if owner != UNKNOWN {
                let run = self.program.hierarchy.below(owner)[0];
                declared.push(Declared { key: field.name.symbol.0, run, member: Field::at(index) });
            }
        }
        self.fields = Members::inherit(declared, |lower, upper| {
            let (name, owner) = (tree.fields[lower.index()].1.name, tree.spell(tree.fields[upper.index()].0));
            self.error(name, format!("duplicate field `{}`: `{owner}` has it already", tree.spell(name)));
        });
    }

    fn signatures(&mut self) {
        let tree = self.tree;
        self.program.parameters = tree.parameters.iter().map(|parameter| self.class(parameter.class)).collect();
        self.program.bodies.reserve(tree.bodies.len());
        for (index, body) in tree.bodies.iter().enumerate() {
            let (method, name) = (Method::at(index), body.name.symbol);
            // A closure learns its kind when the body around it is checked.
            let kind = body.owner.map_or(BodyKind::Function, |owner| BodyKind::Method { owner: self.owner(owner) });
            let result = body.result.map(|class| self.class(class));
            let (parameters, ops) = (body.parameters, body.statements);
            self.program.bodies.push(BodyInfo { kind, name, parameters, result, locals: Span::default(), ops });
            if body.owner.is_none() && !body.is_closure && *self.meaning(name).function.get_or_insert(method) != method
            {
                self.duplicate("function", body.name);
            }
        }
    }

    fn methods(&mut self) {
        let mut declared = Vec::with_capacity(self.program.bodies.len());
        let mut defaults = Vec::new();
        let mut first_methods = Vec::with_capacity(8);
        for member in (0..self.program.bodies.len()).map(Method::at) {
            let BodyInfo { kind: BodyKind::Method { owner }, name, .. } = self.program.bodies[member.index()] else {
                continue;
            };
            let selector = *self.meanings[name.index()].selector.get_or_insert_with(|| {
                self.program.selectors.push(SelectorKind::Named(name));
                first_methods.push(member);
                Selector::at(first_methods.len() - 1)
            });
            if self.program.signature(member) != self.program.signature(first_methods[selector.index()]) {
                self.varied.insert(selector);
            }
            if owner != UNKNOWN && self.program.is_interface(owner) {
                defaults.push((selector, owner, member));
            } else if owner != UNKNOWN {
                declared.push(Declared { key: selector.0, run: self.program.hierarchy.below(owner)[0], member });
            }
        }
        self.program.class_methods = Members::inherit(declared, |lower, upper| self.overrides(lower, upper));
        if !defaults.is_empty() {
            self.default_methods(defaults);
        }
    }

    fn default_methods(&mut self, defaults: Vec<(Selector, Class, Method)>) {
        let mut conflicts = Vec::new();
        let (program, report) = (&self.program, |conflict| conflicts.push(conflict));
        let is_interface = |class| program.is_interface(class);
        self.program.default_methods =
            inherit_defaults(&program.hierarchy, is_interface, &program.class_methods, defaults, report);
        for conflict in conflicts {
            match conflict {
                Conflict::Overrides(lower, upper) => self.overrides(lower, upper),
                Conflict::Ambiguous(class, first, second) => {
                    let (name, method) = (self.tree.types[class.index()].name, self.tree.bodies[first.index()].name);
                    let message =
                        format!("{} inherits both {} and {}", self.quote(class), self.key(first), self.key(second));
                    let help = format!("define `method {}.{}`", self.tree.spell(name), self.tree.spell(method));
                    self.error_with(name, message, Some(help));
                }
            }
        }
    }

    /// Requires `lower` to be usable wherever `upper` is.
    fn overrides(&mut self, lower: Method, upper: Method) {
        let [below, above] = [lower, upper].map(|method| &self.tree.bodies[method.index()]);
        if below.owner.map(|owner| owner.symbol) == above.owner.map(|owner| owner.symbol) {
            return self.error(below.name, format!("duplicate method {}", self.key(lower)));
        }
        let ((parameters, result), (promised, promised_result)) =
            (self.program.signature(lower), self.program.signature(upper));
        let fits = |class, declared| fits(&self.program.hierarchy, class, declared);
        let help = if parameters.len() != promised.len() {
            "both must take the same number of parameters"
        } else if !promised.iter().zip(parameters).all(|(&given, &taken)| fits(given, taken)) {
            "a parameter's type must stay the same or become a supertype"
        } else if promised_result.is_some_and(|promised| !result.is_some_and(|result| fits(result, promised))) {
            "the result's type must stay the same or become a subtype"
        } else {
            return;
        };
        self.error_with(below.name, format!("{} cannot override {}", self.key(lower), self.key(upper)), Some(help));
    }

    fn main(&mut self) {
        self.program.main = self.meaning(Symbol::MAIN).function;
        match self.program.main.map(|main| &self.tree.bodies[main.index()]) {
            Some(main) if main.parameters.len() > 0 => self.error(main.name, "`main` takes no parameters"),
            Some(_) => {}
            None => {
                let message = format!("program `{}` has no `func main`", self.program.name);
                self.errors.report(Diagnostic::new(0..0, message).help(Some("add `func main { }`, where it starts")));
            }
        }
    }
}
