//! What a running program consists of.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::oo::checked::{OoProgram, Operand};
use crate::program::{Class, Field, Global, Place};

/// The steps that saving a state costs, beyond one for each value in it.
const STATE_OVERHEAD: usize = 8;

/// A program cannot compare references, so only an object with fields needs an identity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value {
    Null,
    /// An object without fields, or a pointer.
    Stateless(Class),
    /// An object with fields, and its number.
    Object(Class, u32),
    /// A closure, and the number of what it captured.
    Closure(Class, u32),
}

impl Value {
    pub fn class(self) -> Option<Class> {
        match self {
            Self::Null => None,
            Self::Stateless(class) | Self::Object(class, _) | Self::Closure(class, _) => Some(class),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Global(Global),
    Field(u32, Field),
}

/// Globals and fields.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Those that are not null.
    cells: BTreeMap<Cell, Value>,
    objects: u32,
}

impl Memory {
    pub fn size(&self) -> usize {
        self.cells.len()
    }
}

/// A point in the execution of one activation.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub activation: usize,
    /// The statement to execute.
    pub next: u32,
    pub locals: Vec<Value>,
    pub memory: Rc<Memory>,
}

impl State {
    pub fn size(&self) -> usize {
        STATE_OVERHEAD + self.locals.len() + self.memory.size()
    }

    pub fn get(&self, operand: Operand) -> Value {
        match operand {
            Some(Place::Local(local)) => self.locals[local.index()],
            Some(Place::Global(global, _)) => self.load(Cell::Global(global)),
            None => Value::Null,
        }
    }

    pub fn set(&mut self, place: Place, value: Value) {
        match place {
            Place::Local(local) => self.locals[local.index()] = value,
            Place::Global(global, _) => self.store(Cell::Global(global), value),
        }
    }

    pub fn load(&self, cell: Cell) -> Value {
        self.memory.cells.get(&cell).copied().unwrap_or(Value::Null)
    }

    pub fn store(&mut self, cell: Cell, value: Value) {
        let cells = &mut Rc::make_mut(&mut self.memory).cells;
        match value {
            Value::Null => cells.remove(&cell),
            _ => cells.insert(cell, value),
        };
    }
}

/// Makes values, such that two which behave alike are equal where that is cheap to see.
pub struct Values {
    has_fields: Vec<bool>,
    captured: Vec<Rc<[Value]>>,
    captured_ids: FxHashMap<Rc<[Value]>, u32>,
}

impl Values {
    pub fn new(program: &OoProgram<'_>) -> Self {
        let mut has_fields = vec![false; program.classes.len()];
        for (owner, _) in &program.fields {
            has_fields[owner.index()] = true;
        }
        for class in program.hierarchy.order() {
            let inherits = program.classes[class.index()].parent.is_some_and(|parent| has_fields[parent.index()]);
            has_fields[class.index()] |= inherits;
        }
        Self { has_fields, captured: Vec::new(), captured_ids: FxHashMap::default() }
    }

    pub fn object(&self, class: Class, state: &mut State) -> Value {
        if !self.has_fields[class.index()] {
            return Value::Stateless(class);
        }
        let memory = Rc::make_mut(&mut state.memory);
        memory.objects += 1;
        Value::Object(class, memory.objects)
    }

    pub fn closure(&mut self, class: Class, captured: Rc<[Value]>) -> Value {
        let id = *self.captured_ids.entry(captured).or_insert_with_key(|captured| {
            self.captured.push(Rc::clone(captured));
            self.captured.len() as u32 - 1
        });
        Value::Closure(class, id)
    }

    pub fn captured(&self, id: u32) -> &[Value] {
        &self.captured[id as usize]
    }
}
