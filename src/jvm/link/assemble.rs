//! Builds the [`Hierarchy`] from the headers of all classes.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::hierarchy::{ClassInfo, Hierarchy, Kind};
use super::types::Core;
use crate::jvm::classfile::{AccessFlags, Header, Outline, Strings};
use crate::jvm::classpath::{ClassFile, Tier};
use crate::program::hierarchy::supertypes_first;
use crate::program::{Class, ClassFacts};
use crate::{Error, Result};

const OBJECT: &str = "java/lang/Object";

/// A class before it has its final number. Its supertypes are positions among the drafts.
struct Draft<'a> {
    info: ClassInfo<'a>,
    facts: ClassFacts,
}

#[derive(Default)]
struct Drafts<'a> {
    list: Vec<Draft<'a>>,
    by_name: FxHashMap<&'a str, Class>,
}

impl<'a> Hierarchy<'a> {
    /// Reads every header. With `stand_ins`, each abstract type gets a subclass that unknown clients wrote.
    pub fn of(files: &'a [ClassFile], strings: &'a Strings, stand_ins: bool) -> Result<Self> {
        let mut drafts = Drafts::default();
        drafts.by_name.reserve(files.len());
        // Lambdas and proxies add about half as many.
        drafts.list.reserve(2 * files.len());
        for file in files {
            let class = drafts.add(ClassInfo::new(file.name(), Kind::File(file), file.tier()), None, Vec::new());
            drafts.by_name.insert(file.name(), class);
        }
        let object = *drafts.by_name.get(OBJECT).ok_or_else(|| Error::Setup(format!("the JDK has no {OBJECT}")))?;
        let keep = |text: &str| match drafts.by_name.get_key_value(text) {
            Some((&name, _)) => name,
            None => strings.keep(text.to_owned()),
        };
        let read = |file: &ClassFile| {
            let header = Outline::read(&file.glance()?, strings).and_then(|class| Header::of(&class, &keep));
            header.map_err(|cause| Error::file(file.location(), cause))
        };
        let headers: Vec<_> = files.par_iter().map(read).collect();
        for (index, (file, header)) in files.iter().zip(headers).enumerate() {
            let header = header?;
            if header.parent.is_none() && file.name() != OBJECT {
                return Err(Error::file(file.location(), "the class has no superclass"));
            }
            drafts.declare(Class::at(index), header, object, stand_ins);
        }
        for (name, parent) in Core::ARRAYS {
            let parent = drafts.by_name[parent];
            let interfaces = ["java/lang/Cloneable", "java/io/Serializable"].map(|name| drafts.interface(name, object));
            let array = drafts.add(ClassInfo::new(name, Kind::Array, Tier::Jdk), Some(parent), interfaces.into());
            drafts.list[array.index()].facts.concrete = true;
            drafts.by_name.insert(name, array);
        }
        drafts.inherit()?;
        drafts.renumber(object, strings)
    }
}

impl<'a> Drafts<'a> {
    fn add(&mut self, info: ClassInfo<'a>, parent: Option<Class>, interfaces: Vec<Class>) -> Class {
        // A lambda is a flat object, on which default methods run too: linking its contexts would never end.
        self.list.push(Draft {
            info,
            facts: ClassFacts { parent, interfaces: interfaces.into(), concrete: false, closure: false },
        });
        Class::at(self.list.len() - 1)
    }

    /// The class of this name, or a placeholder for it.
    fn supertype(&mut self, name: &'a str, flags: AccessFlags, object: Class) -> Class {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            let info = ClassInfo { flags, ..ClassInfo::new(name, Kind::Missing, Tier::Dependency) };
            let class = self.add(info, Some(object), Vec::new());
            self.by_name.insert(name, class);
            class
        })
    }

    fn interface(&mut self, name: &'a str, object: Class) -> Class {
        self.supertype(name, AccessFlags::INTERFACE | AccessFlags::ABSTRACT, object)
    }

    fn declare(&mut self, class: Class, header: Header<'a>, object: Class, stand_ins: bool) {
        let facts = ClassFacts {
            parent: header.parent.map(|name| self.supertype(name, AccessFlags::ABSTRACT, object)),
            interfaces: header.interfaces.iter().map(|name| self.interface(name, object)).collect(),
            concrete: !header.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE),
            closure: false,
        };
        let is_abstract = !facts.concrete;
        let Draft { info, facts: slot } = &mut self.list[class.index()];
        *slot = facts;
        info.flags = header.flags;
        info.methods = 0..header.method_count.into();
        info.fields = 0..header.field_count.into();
        info.has_initialiser = header.has_initialiser;
        info.has_defaults = header.has_defaults;

        let (name, tier) = (info.name, info.tier);
        for site in header.lambdas {
            let interfaces = site.interfaces.iter().map(|name| self.interface(name, object)).collect();
            self.add(ClassInfo::new(name, Kind::Lambda(class, Box::new(site)), tier), Some(object), interfaces);
        }
        let proxied: Vec<_> = header.proxied.iter().filter_map(|name| self.by_name.get(name).copied()).collect();
        let is_interface = header.flags.contains(AccessFlags::INTERFACE);
        if is_interface || (tier != Tier::Jdk && !proxied.is_empty()) {
            let parent = self.supertype("java/lang/reflect/Proxy", AccessFlags::empty(), object);
            let interfaces = if is_interface { vec![class] } else { proxied };
            self.add(ClassInfo::new(name, Kind::Proxy(class), tier), Some(parent), interfaces);
        }
        if stand_ins && is_abstract || header.flags.contains(AccessFlags::ANNOTATION) {
            let (parent, interfaces) = if is_interface { (object, vec![class]) } else { (class, Vec::new()) };
            self.add(ClassInfo::new(name, Kind::StandIn(class), tier), Some(parent), interfaces);
        }
    }

    /// Passes on what classes inherit, supertypes first, and so finds any cycle.
    fn inherit(&mut self) -> Result<()> {
        for index in 0..self.list.len() {
            if matches!(self.list[index].info.kind, Kind::Proxy(_)) {
                let named = self.list[index].facts.interfaces.iter().copied();
                self.list[index].facts.interfaces =
                    named.filter(|it| self.list[it.index()].info.is_interface()).collect();
            }
        }
        let order = supertypes_first(self.list.len(), |class| &self.list[class.index()].facts).map_err(|class| {
            let info = &self.list[class.index()].info;
            Error::file(info.location(), format_args!("{} inherits from itself", info.name))
        })?;
        order.into_iter().for_each(|class| self.inherit_into(class.index()));
        Ok(())
    }

    fn inherit_into(&mut self, class: usize) {
        let Draft { info, facts } = &self.list[class];
        let any = |has: fn(&ClassInfo) -> bool| facts.supertypes().any(|above| has(&self.list[above.index()].info));
        let inherits_defaults = any(|above| above.has_defaults || above.inherits_defaults);
        let initialises_interfaces =
            any(|above| above.has_defaults && above.has_initialiser || above.initialises_interfaces);
        let is_incomplete = matches!(info.kind, Kind::Missing) || any(|above| above.is_incomplete);
        let is_serialisable = any(|above| above.is_serialisable || above.name == "java/io/Serializable");
        let is_externalisable = any(|above| above.is_externalisable || above.name == "java/io/Externalizable");
        let initialising_ancestor = facts.parent.and_then(|parent| {
            let above = &self.list[parent.index()].info;
            if above.has_initialiser { Some(parent) } else { above.initialising_ancestor }
        });
        let tallest = facts.supertypes().map(|above| self.list[above.index()].info.height).max();
        let height = tallest.unwrap_or(0) + facts.supertypes().count() as u32;
        let info = &mut self.list[class].info;
        info.height = height;
        info.inherits_defaults = inherits_defaults;
        info.initialises_interfaces = initialises_interfaces;
        info.is_incomplete = is_incomplete;
        info.is_serialisable = is_serialisable;
        info.is_externalisable = is_externalisable;
        info.initialising_ancestor = initialising_ancestor;
    }

    /// The drafts in depth-first order, with siblings of one interface together and made-up classes last.
    fn depth_first(&self, object: Class) -> Vec<Class> {
        let mut by_parent: Vec<_> = (self.list.iter().enumerate())
            .map(|(index, Draft { info, facts })| {
                let is_rare = info.is_interface() || matches!(info.kind, Kind::Proxy(_) | Kind::StandIn(_));
                (facts.parent, is_rare, facts.interfaces.first().copied(), Class::at(index))
            })
            .collect();
        by_parent.sort_unstable();
        let mut children = vec![0..0; self.list.len()];
        for (position, (parent, ..)) in by_parent.iter().enumerate() {
            if let Some(parent) = parent {
                let range = &mut children[parent.index()];
                *range = if range.end == 0 { position } else { range.start }..position + 1;
            }
        }
        let (mut order, mut pending) = (Vec::with_capacity(self.list.len()), vec![object]);
        while let Some(class) = pending.pop() {
            order.push(class);
            pending.extend(by_parent[children[class.index()].clone()].iter().rev().map(|child| child.3));
        }
        order
    }

    fn renumber(mut self, object: Class, strings: &'a Strings) -> Result<Hierarchy<'a>> {
        let order = self.depth_first(object);
        let mut numbers = vec![object; order.len()];
        for (number, draft) in order.iter().enumerate() {
            numbers[draft.index()] = Class::at(number);
        }
        let renumber = |class: &mut Class| *class = numbers[class.index()];
        self.by_name.values_mut().for_each(renumber);

        let mut drafts: Vec<_> = self.list.into_iter().map(Some).collect();
        let (mut infos, mut all_facts) = (Vec::with_capacity(order.len()), Vec::with_capacity(order.len()));
        let (mut method_owners, mut field_owners, mut made_for) = (Vec::new(), Vec::new(), FxHashMap::default());
        for Draft { mut info, mut facts } in order.iter().filter_map(|draft| drafts[draft.index()].take()) {
            let class = Class::at(infos.len());
            facts
                .parent
                .iter_mut()
                .chain(&mut facts.interfaces)
                .chain(&mut info.initialising_ancestor)
                .for_each(renumber);
            if let Kind::Lambda(host, _) | Kind::Proxy(host) | Kind::StandIn(host) = &mut info.kind {
                renumber(host);
            }
            made_for.extend(info.kind.purpose().map(|purpose| (purpose, class)));
            for (range, owners) in [(&mut info.methods, &mut method_owners), (&mut info.fields, &mut field_owners)] {
                *range = owners.len() as u32..owners.len() as u32 + range.end;
                owners.resize(range.end as usize, class);
            }
            info.last_descendant = class;
            infos.push(info);
            all_facts.push(facts);
        }
        for (index, facts) in all_facts.iter().enumerate().rev() {
            if let Some(parent) = facts.parent {
                let last = infos[index].last_descendant.max(infos[parent.index()].last_descendant);
                infos[parent.index()].last_descendant = last;
            }
        }
        Ok(Hierarchy {
            core: Core::find(&self.by_name)?,
            facts: all_facts,
            infos,
            by_name: self.by_name,
            made_for,
            method_owners,
            field_owners,
            implementers: Default::default(),
            index: Default::default(),
            strings,
            read_error: Default::default(),
        })
    }
}
