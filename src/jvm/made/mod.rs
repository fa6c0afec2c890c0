//! The methods, topics and variables that the front end makes up, and the reflective lookups that some stand for.

mod pattern;
mod query;

use std::sync::Arc;

pub use pattern::Pattern;
pub use query::{BEAN_PREFIXES, Kind, Need, Parameters, Query, Sign, arity, is_accessor};

use super::link::Hierarchy;
use crate::program::{Class, Field, Method, Topic};

/// A hidden method.
///
/// Those that reflection runs all take a target and an argument, either of which may be absent, so
/// that any of them can be offered under any topic.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Stub {
    /// What the JVM does around the entry points.
    Start,
    /// An unknown client calls the method.
    Entry(Method),
    /// An unknown client calls the method on whatever objects it has been given.
    Callback(Method),
    /// An unknown client reads and writes the field.
    Share(Field),
    /// An unknown client makes an instance of the type.
    Supply(Class),
    /// An unknown client's implementation of the abstract method.
    Unwritten(Method),
    /// The method of a lambda class that has the descriptor at this position.
    Lambda(Class, usize),
    /// Computes the dynamic constant at this index of the class's pool.
    Constant(Class, u16),
    /// A dynamic proxy's implementation of the method.
    Forward(Method),
    /// Reachable code of the realm has the class as a literal or, if `by_name`, its name as text.
    Mention {
        class: Class,
        realm: Realm,
        by_name: bool,
    },
    /// Mentions the classes in the dependencies' resources that have this file name.
    Resources(Box<str>),
    /// Mentions the classes that a scan of the class path may pick.
    Scan,
    /// The class, or one below it, has an instance.
    Instance(Class),
    /// Mentions the types of the method's parameters and result.
    Signature(Method),
    /// Reflection on an unknown class may meet this one.
    Expose(Class),
    /// Mentions the classes to which reflection goes on from this one.
    Relatives(Class, Relation),
    Initialise(Class),
    /// Makes an instance with the constructor.
    Construct(Method),
    /// Makes an instance with no constructor.
    Allocate(Class),
    /// Makes a proxy of this class whose handler is the argument.
    Proxy(Class),
    /// Calls the method on the target.
    Invoke(Method),
    /// Calls this very method on the target, whatever overrides it.
    InvokeExactly(Method),
    /// Reads the field of the target, and stores the argument in it.
    Access(Field),
    /// Makes an instance of each of the program's annotation types.
    Annotations,
    /// Returns any value of the annotation's element.
    Element(Method),
    /// Returns the constants of the enum.
    Values(Class),
    /// Runs what serialisation calls on the class's instances when it writes them.
    Write(Class),
    /// Runs what serialisation calls on the class's instances when it reads them.
    Read(Class),
    /// Makes the instances of the type that a stream from elsewhere may hold.
    Revive(Class),
    /// Makes an instance of any class of the program below the type, with a constructor of this many parameters.
    ConstructAny(Class, Option<usize>),
    /// The same for the application's classes alone.
    ConstructOwn(Class, Option<usize>),
    /// Runs the members of all exposed classes that match.
    Search(Arc<Query>),
    /// Offers the members of the class that match and that need this of it.
    Match(Class, Arc<Query>, Need),
    /// Offers the constructors of a dependency's class to the calls that have no cast.
    Buildable(Class),
    /// Code outside its own jar makes, names or extends this class of a dependency.
    Adopt(Class),
    /// The program uses the optional part of the JDK at this position in the models.
    Wake(usize),
    /// What the stub does once this many of the conditions that it waits for hold.
    Awake(Method, usize),
    /// Offers the method under the topic. Offered in turn, it joins two conditions.
    Gate(Topic, Method),
    /// Calls the topic. Offered in turn, it makes one topic part of another.
    Relay(Topic),
    /// Does all that an unresolved site might. Nothing calls it.
    Suspect(Suspicion),
}

/// How reflection goes on from one class to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Relation {
    /// Its member classes.
    Nested,
    /// Its subclasses, if it is sealed.
    Permitted,
    /// The type arguments of its supertypes, fields and properties.
    TypeArguments,
    /// The parameter types of its constructors.
    Parameters,
    /// The types of its instance fields.
    FieldTypes,
    /// The interfaces that it implements.
    Interfaces,
}

impl Relation {
    pub const ALL: [Self; 6] =
        [Self::Nested, Self::Permitted, Self::TypeArguments, Self::Parameters, Self::FieldTypes, Self::Interfaces];
}

/// What an unresolved site might do to any class of the program.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Suspicion {
    Initialises,
    /// Runs the constructors, with this many parameters, of the classes below the type.
    Constructs(Class, Option<usize>),
    Allocates,
    Revives,
    Proxies,
    Provides,
    Uses(Arc<Query>),
    /// A missing supertype of the class may declare, and call, any of its methods.
    CallsBack(Class),
}

/// What a [`Topic`] is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Subject {
    /// What the reflective call at this bytecode offset of the method has found.
    Site(Method, u32),
    /// The methods that any lookup has found.
    Methods(Realm),
    /// The fields that any lookup has found.
    Fields(Realm),
    /// The members of exposed classes that match.
    Matching(Arc<Query>),
    /// Called once the program uses the optional part of the JDK at this position.
    Part(usize),
    /// Called once the class has an instance. For a class of the JDK, only if something is known to wait for that.
    Constructed(Class),
    /// Called once a blind lookup is reachable in a jar that knows of this dependency.
    Searched(Box<str>),
    /// Likewise for a call that builds an unknown class with no cast.
    Built(Box<str>),
    /// Called once code outside its own jar makes, names or extends the class.
    Adopted(Class),
    /// Called once the class is exposed.
    Exposed(Class),
    /// Mentions the relatives of the exposed classes.
    Relatives(Relation),
    /// The initialisers of the classes mentioned by name.
    Initialisers(Realm),
    /// The constructors, with this many parameters, of the mentioned classes below the type.
    Constructors(Realm, Class, Option<usize>),
    /// Makes instances of the mentioned classes with no constructor.
    Allocations,
    /// The providers of the mentioned services.
    Providers(Realm),
    /// Makes proxies of the mentioned interfaces.
    Proxies,
    /// The default methods of proxies.
    Defaults,
    /// The constants of the enums in use.
    Enums(Realm),
    Writers(Realm),
    Readers(Realm),
}

/// A global or field that no class declares.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Variable {
    /// The elements of all arrays.
    Elements,
    /// What a lambda captured at this position.
    Captured(Class, usize),
    /// Every exception that is thrown.
    Thrown,
    /// Every object that unknown clients hold.
    Client,
    /// Every instance of a class that has serialisation callbacks.
    Instances(Class),
    /// Every object that is serialised.
    Serialised,
    /// Every object that `readResolve` puts in the place of another.
    Resolved,
    /// A `$name` of the models table.
    Shared(String),
}

/// Guesses stay on their own side of this line, so that the JDK's reflection does not reach all of a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Realm {
    /// The application and its dependencies.
    Program,
    Jdk,
}

impl Realm {
    pub fn of(classes: &Hierarchy, class: Class) -> Self {
        if classes.in_jdk(class) { Self::Jdk } else { Self::Program }
    }
}
