//! What reports say about methods and classes. See [`Program`](crate::program::Program) for each answer's meaning.

use super::bytecode::Flow;
use super::classfile::{AccessFlags, Declaration, descriptor, package_of};
use super::classpath::Tier;
use super::link::{Kind, Purpose};
use super::made::Stub;
use super::world::World;
use crate::program::{Class, ClassDeclaration, Form, Method, MethodDeclaration, Role};

const ALOAD_0: u8 = 0x2a;
const IRETURN: u8 = 0xac;
const ARETURN: u8 = 0xb0;
const RETURN: u8 = 0xb1;
const GETFIELD: u8 = 0xb4;
const INVOKESPECIAL: u8 = 0xb7;

impl World<'_> {
    pub fn methods_of(&self, class: Class) -> Vec<Method> {
        match &self.classes.info(class).kind {
            Kind::Lambda(_, site) => (0..site.descriptors.len()).map(|at| self.stub(Stub::Lambda(class, at))).collect(),
            _ => self.classes.methods(class).collect(),
        }
    }

    pub fn owner(&self, method: Method) -> Option<Class> {
        match self.as_stub(method) {
            None => Some(self.classes.owner(method)),
            Some(&(Stub::Mention { class, .. } | Stub::Expose(class) | Stub::Initialise(class))) => Some(class),
            Some(_) => None,
        }
    }

    pub fn class_role(&self, class: Class) -> Role {
        let info = self.classes.info(class);
        match info.kind {
            Kind::Lambda(..) | Kind::Proxy(_) | Kind::StandIn(_) => Role::Hidden,
            Kind::File(_) if info.flags.contains(AccessFlags::SYNTHETIC) || info.name.ends_with("-info") => {
                Role::Hidden
            }
            Kind::File(_) if info.tier == Tier::Application => Role::Application,
            _ => Role::Library,
        }
    }

    fn source_file(&self, class: Class) -> Option<String> {
        let name = self.classes.members(class)?.source_file()?;
        let package = package_of(self.classes.info(class).name);
        Some(if package.is_empty() { name.to_owned() } else { format!("{package}/{name}") })
    }

    /// A corrupt attribute leaves a blank here. The application's have been checked.
    pub fn method_declaration(&self, method: Method) -> MethodDeclaration {
        if self.as_stub(method).is_some() {
            return MethodDeclaration { form: Form::Generated, ..MethodDeclaration::default() };
        }
        let (owner, declaration) = (self.classes.owner(method), self.classes.method(method));
        let members = self.classes.members_of_owner(owner);
        let (code, mut line) = (members.code(declaration).ok().flatten(), 0);
        if let Some(code) = &code {
            _ = code.lines(&members.pool, |_, number| line = if line == 0 { number.into() } else { line });
        }
        let form = match code {
            _ if declaration.is(AccessFlags::ABSTRACT) => Form::Abstract,
            _ if declaration.is(AccessFlags::NATIVE) => Form::Native,
            Some(code) if self.is_generated(owner, declaration, code.instructions) => Form::Generated,
            _ => Form::Written,
        };
        MethodDeclaration { file: self.source_file(owner), line, form }
    }

    /// Whether the compiler wrote it, or would have. A lambda's body is flagged as synthetic, but is the programmer's.
    fn is_generated(&self, owner: Class, method: &Declaration, code: &[u8]) -> bool {
        let (classes, flags) = (&self.classes, self.classes.info(owner).flags);
        let is_enum = classes.is_enum(owner);
        let is_record = classes.parent(owner).is_some_and(|parent| classes.info(parent).name == "java/lang/Record");
        let is_component = || classes.fields(owner).any(|field| classes.field(field).name == method.name);
        match (method.name, code) {
            _ if flags.contains(AccessFlags::SYNTHETIC) => true,
            (name, _) if method.is(AccessFlags::SYNTHETIC | AccessFlags::BRIDGE) => !name.starts_with("lambda$"),
            ("<init>", [ALOAD_0, INVOKESPECIAL, _, _, RETURN, ..]) => method.descriptor == "()V",
            ("values", _) if is_enum => method.descriptor.starts_with("()"),
            ("valueOf", _) if is_enum => method.descriptor.starts_with("(Ljava/lang/String;)"),
            ("toString" | "hashCode" | "equals", _) if is_record => method.is(AccessFlags::FINAL),
            (_, [ALOAD_0, GETFIELD, _, _, IRETURN..=ARETURN, ..]) => is_record && is_component(),
            _ => false,
        }
    }

    pub fn class_declaration(&self, class: Class) -> ClassDeclaration {
        let (classes, info) = (&self.classes, self.classes.info(class));
        let mut prefixes = info.name.rmatch_indices('$').map(|(end, _)| &info.name[..end]);
        let outer = prefixes.find_map(|name| classes.defined(name));
        // Reading a constant runs nothing, and nor does using any static field of a class with no initialiser.
        let has_initialiser = classes.overloads(class, "<clinit>").next().is_some();
        let is_constant = |field: &Declaration| {
            field.is(AccessFlags::FINAL)
                && (!descriptor::is_reference(field.descriptor) || field.descriptor == "Ljava/lang/String;")
        };
        let is_used_unseen = |field: &Declaration| {
            let is_visible = !field.is(AccessFlags::PRIVATE) || outer.is_some() && field.name != "serialVersionUID";
            field.is_static() && is_visible && (!has_initialiser || is_constant(field))
        };
        let is_passive = info.flags.contains(AccessFlags::ANNOTATION)
            || classes.fields(class).any(|it| is_used_unseen(classes.field(it)));
        ClassDeclaration { file: self.source_file(class), line: 0, outer, is_passive }
    }

    pub fn safe_calls(&self, method: Method) -> Vec<u32> {
        if self.as_stub(method).is_some() {
            return Vec::new();
        }
        let (classes, owner) = (&self.classes, self.classes.owner(method));
        let flow = Flow::of(classes.members_of_owner(owner), classes.method(method)).ok().flatten();
        flow.unwrap_or_default().safe_calls(|index| classes.made_for(Purpose::Lambda(owner, index)).is_some())
    }

    pub fn service_files(&self, class: Class) -> Vec<String> {
        let name = self.classes.info(class).name;
        let services = self.path.services().iter().filter(|(_, providers)| providers.iter().any(|it| it == name));
        let listing =
            |(service, _): (&String, _)| match (self.path.lists_provider(service, name), service.replace('/', ".")) {
                (true, service) => format!("META-INF/services/{service}"),
                (false, service) => format!("module-info.class (provides {service})"),
            };
        services.map(listing).collect()
    }
}
