//! Which method a class supplies, once edits have changed classes or their methods.

use rustc_hash::FxHashSet;

use super::LiveProgram;
use crate::program::hierarchy::Hierarchy;
use crate::program::{Class, IdKind, Method, Program, Selector};

impl LiveProgram {
    /// See [`Program::defines`].
    pub(super) fn supplied(&self, class: Class, selector: Selector) -> Option<Method> {
        let edited = &self.edited;
        let is_edited = |class: &Class| edited.classes.contains_key(class) || edited.owners.contains_key(class);
        if edited.is_as_declared() {
            return self.as_loaded(class, selector);
        }
        // Only a class with interfaces of its own takes a default, and so depends on the classes above it.
        let takes_defaults = !self.classes[class.index()].interfaces.is_empty();
        if is_edited(&class) || takes_defaults && Hierarchy::new(self).supertypes(class).iter().any(is_edited) {
            return self.declared(class, selector).or_else(|| takes_defaults.then(|| self.default(class, selector))?);
        }
        self.as_loaded(class, selector).filter(|method| !edited.methods.contains_key(method))
    }

    fn as_loaded(&self, class: Class, selector: Selector) -> Option<Method> {
        let selector = Selector(self.load.own(IdKind::Selector, selector.0)?);
        self.load.program().defines(self.load.own_class(class)?, selector).map(|own| self.load.lasting_method(own))
    }

    /// The method that the class itself declares.
    pub(super) fn declared(&self, class: Class, selector: Selector) -> Option<Method> {
        let is_default = |method| {
            !self.load.classes[class.index()].interfaces.is_empty() && self.owner(method).is_some_and(|it| it != class)
        };
        let is_own = |method: &Method| !self.edited.methods.contains_key(method) && !is_default(*method);
        let added = self.edited.members.get(&(class, selector)).copied();
        added.or_else(|| self.as_loaded(class, selector).filter(is_own)).filter(|_| self.has_class(class))
    }

    /// The one most specific default of the class's interfaces, unless an ancestor declares the method.
    fn default(&self, class: Class, selector: Selector) -> Option<Method> {
        let types = Hierarchy::new(self);
        if types.ancestors(class).any(|ancestor| self.declared(ancestor, selector).is_some()) {
            return None;
        }
        let declaring = |above: Class| Some((above, self.declared(above, selector)?));
        let mut defaults: Vec<_> = types.supertypes(class).into_iter().filter_map(declaring).collect();
        let overridden: FxHashSet<_> =
            defaults.iter().flat_map(|&(interface, _)| types.supertypes(interface)).collect();
        defaults.retain(|(interface, _)| !overridden.contains(interface));
        if let [(_, only)] = defaults[..] { Some(only) } else { None }
    }
}
