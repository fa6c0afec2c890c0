//! One integer type per kind of thing that a program contains.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the item at `index` of its table.
            #[inline]
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position in a table of such items.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A class, an interface, or a type that a front end makes up for arrays or function values.
    Class;
    /// A method, a function or a closure's body.
    Method;
    /// What a virtual call asks of its receiver: on the JVM, a name and a descriptor.
    Selector;
    /// An instance field. The elements of all arrays count as one field.
    Field;
    /// A global variable or a static field.
    Global;
    /// A variable of one body: an index into [`Body::locals`](super::Body::locals).
    Local;
    /// Where calls and methods meet that do not name each other. See [`Target::Offered`](super::Target::Offered).
    Topic;
}
