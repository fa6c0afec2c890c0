//! Runs each block once on symbolic values. It needs no stack maps, since it never needs a type.
//!
//! Stores of numbers are ignored: verified code never reads the stale reference that stays behind.

use smallvec::SmallVec;

use super::blocks::Blocks;
use super::decode::{Instruction, Listing, array_descriptor};
use super::merges::Merges;
use super::work::Work;
use super::{Flow, Invoke, Op, Operand};
use crate::jvm::classfile::descriptor::{self, MethodType};
use crate::jvm::classfile::{Bootstrap, Constant, Declaration, Decoded, Members, Pool};
use crate::program::Origin;

/// Lowering writes a few statements for each argument of a bootstrap method.
const STEPS_PER_BOOTSTRAP_ARGUMENT: usize = 16;

/// The variables that are assigned more than once, then the operand stack.
type Frame = SmallVec<[Operand; 8]>;

#[derive(Clone, Copy)]
enum Variable {
    /// It is assigned at most once, so it needs no merges.
    Fixed(Operand),
    /// It lives at this position of each [`Frame`].
    Framed(usize),
}

/// Gives the constant that the instruction at an offset is taken to produce, if any.
pub type Assumptions<'m, 'a> = &'m dyn Fn(Op<'a>, u32) -> Option<Operand>;

/// How often a method is read again, to take constants past the joins that have lost all paths but one.
const MOST_PASSES: usize = 4;

impl<'a> Flow<'a> {
    /// The flow of a method; `None` if it has no bytecode.
    pub fn of(members: &Members<'a>, method: &Declaration<'a>) -> Decoded<Option<Self>> {
        Self::assuming(members, method, None)
    }

    /// The same without the code that cannot run under the assumptions. With none, every branch goes both ways.
    pub fn assuming(
        members: &Members<'a>,
        method: &Declaration<'a>,
        assumptions: Option<Assumptions<'_, 'a>>,
    ) -> Decoded<Option<Self>> {
        let Some(code) = members.code(method)? else { return Ok(None) };
        let listing = Listing::of(code.instructions)?;
        let mut blocks = Blocks::of(&listing, &code, &members.pool)?;
        let mut passes = 0;
        loop {
            let mut interpreter = Interpreter::new(&members.pool, &listing, &blocks, assumptions);
            interpreter.start(method, code.max_locals.into())?;
            while let Some(block) = interpreter.pending.pop() {
                interpreter.run(block)?;
            }
            interpreter.return_from_subroutines()?;
            let Interpreter { mut flow, merges, entries, has_decided, mut work, .. } = interpreter;
            passes += 1;
            let arrivals = entries.iter().map(|(&block, entry)| (block, entry.arrivals));
            if !(has_decided && passes < MOST_PASSES && blocks.keep_paths(arrivals)) {
                merges.settle(&mut flow, &mut work)?;
                return Ok(Some(flow));
            }
        }
    }
}

/// The state in which a block starts.
struct Entry {
    frame: Frame,
    /// How many paths have led here, saturating.
    arrivals: u8,
}

struct Interpreter<'m, 'a> {
    pool: &'m Pool<'a>,
    listing: &'m Listing,
    blocks: &'m Blocks<'a>,
    flow: Flow<'a>,
    merges: Merges,
    variables: Vec<Variable>,
    stack_start: usize,
    frame: Frame,
    entries: rustc_hash::FxHashMap<usize, Entry>,
    pending: Vec<usize>,
    /// The exception that each entry of the exception table catches.
    caught: Vec<Operand>,
    /// Each store into a framed variable: the instruction, the position in the frame and the value.
    stores: Vec<(usize, usize, Operand)>,
    work: Work,
    origin: Origin,
    assumptions: Option<Assumptions<'m, 'a>>,
    /// Whether some branch has gone one way only.
    has_decided: bool,
}

impl<'m, 'a> Interpreter<'m, 'a> {
    fn new(
        pool: &'m Pool<'a>,
        listing: &'m Listing,
        blocks: &'m Blocks<'a>,
        assumptions: Option<Assumptions<'m, 'a>>,
    ) -> Self {
        Self {
            pool,
            listing,
            blocks,
            flow: Flow { nodes: Vec::with_capacity(listing.instructions.len() / 2 + 4), ..Flow::default() },
            merges: Merges::default(),
            variables: Vec::new(),
            stack_start: 0,
            frame: Frame::new(),
            entries: Default::default(),
            pending: Vec::new(),
            caught: Vec::new(),
            stores: Vec::new(),
            work: Work::default(),
            origin: Origin::default(),
            assumptions,
            has_decided: false,
        }
    }

    fn start(&mut self, method: &Declaration<'a>, variable_count: usize) -> Decoded<()> {
        let mut initial = SmallVec::<[Operand; 8]>::new();
        if !method.is_static() {
            initial.push(self.flow.push(Op::This, &[], self.origin));
        }
        for (position, parameter) in MethodType::parse(method.descriptor)?.parameters.into_iter().enumerate() {
            match descriptor::is_reference(parameter) {
                true => initial.push(self.flow.push(Op::Parameter(position, parameter), &[], self.origin)),
                false => initial.extend(std::iter::repeat_n(Operand::Primitive, descriptor::words(parameter))),
            }
        }

        // The lists grow with the variables that hold references: a method may claim 65,535 and use none.
        let variable_count = variable_count.max(initial.len());
        let mut assignments: SmallVec<[u32; 16]> = initial.iter().map(|value| value.node().is_some().into()).collect();
        for (_, instruction) in &self.listing.instructions {
            if let Instruction::Load(variable) | Instruction::Store(variable) = *instruction {
                let variable = usize::from(variable);
                if variable >= variable_count {
                    return Err("a local variable is out of range".into());
                }
                if variable >= assignments.len() {
                    assignments.resize(variable + 1, 0);
                }
                assignments[variable] += u32::from(matches!(instruction, Instruction::Store(_)));
            }
        }
        initial.resize(assignments.len(), Operand::Primitive);
        for (value, count) in initial.into_iter().zip(assignments) {
            self.variables.push(if count > 1 { Variable::Framed(self.frame.len()) } else { Variable::Fixed(value) });
            self.frame.extend((count > 1).then_some(value));
        }
        self.stack_start = self.frame.len();
        for handler in &self.blocks.handlers {
            self.caught.push(self.flow.push(Op::Caught(handler.class), &[], self.origin));
        }
        self.enter(0)
    }

    /// Takes the current frame along a path to `block`.
    fn enter(&mut self, block: usize) -> Decoded<()> {
        self.work.spend(self.frame.len())?;
        if let Some(Entry { frame: known, arrivals }) = self.entries.get_mut(&block) {
            *arrivals = arrivals.saturating_add(1);
            if known.len() != self.frame.len() {
                return Err("the operand stack differs in height between two paths".into());
            }
            known.iter().zip(&self.frame).for_each(|(&merge, &input)| self.merges.add(merge, input));
            return Ok(());
        }
        let mut frame = self.frame.clone();
        if self.blocks.marks[block].paths > 1 {
            self.work.spend(frame.len())?;
            for (position, value) in frame.iter_mut().enumerate() {
                let is_number = position >= self.stack_start && matches!(value, Operand::Primitive | Operand::Small(_));
                *value = if is_number { Operand::Primitive } else { self.merges.open(*value) };
            }
        }
        self.entries.insert(block, Entry { frame, arrivals: 1 });
        self.pending.push(block);
        Ok(())
    }

    /// Takes the current variables to each handler that covers the instruction.
    fn enter_handlers(&mut self, index: usize) -> Decoded<()> {
        let blocks = self.blocks;
        self.work.scan(blocks.handlers.len())?;
        for (entry, handler) in blocks.handlers.iter().enumerate().filter(|(_, it)| it.covers.contains(&index)) {
            let variables = Frame::from_slice(&self.frame[..self.stack_start]);
            let saved = std::mem::replace(&mut self.frame, variables);
            self.frame.push(self.caught[entry]);
            self.enter(handler.start)?;
            self.frame = saved;
        }
        Ok(())
    }

    fn run(&mut self, block: usize) -> Decoded<()> {
        self.frame.clone_from(&self.entries[&block].frame);
        let mut variables_changed = true;
        for index in block.. {
            let &(offset, instruction) = self.listing.instructions.get(index).ok_or("the code runs past its end")?;
            let mark = self.blocks.marks[index];
            if index != block && mark.starts_block {
                return self.enter(index);
            }
            if variables_changed {
                self.enter_handlers(index)?;
            }
            variables_changed = matches!(instruction, Instruction::Store(_));
            self.origin = Origin { line: mark.line.into(), offset: offset.into() };
            if !self.transfer_control(index, instruction)? {
                break;
            }
        }
        Ok(())
    }

    /// Runs an instruction and says whether the next one follows.
    fn transfer_control(&mut self, index: usize, instruction: Instruction) -> Decoded<bool> {
        match instruction {
            Instruction::Branch(test, target) => {
                let jumps = self.assumptions.and(test.outcome(self.frame[self.top(1)?]));
                self.has_decided |= jumps.is_some();
                self.discard(test.words())?;
                if jumps != Some(false) {
                    self.enter(self.blocks.index(target)?)?;
                }
                return Ok(jumps != Some(true));
            }
            Instruction::Jump(target) => self.enter(self.blocks.index(target)?)?,
            Instruction::Switch(start, end) => {
                self.discard(1)?;
                for &target in &self.listing.cases[start as usize..end as usize] {
                    self.enter(self.blocks.index(target)?)?;
                }
            }
            Instruction::Subroutine(target) => {
                // The subroutine is run first, so that what it assigns is known after it.
                self.enter(index + 1)?;
                // The way back from the subroutine is a path too.
                self.enter(index + 1)?;
                self.frame.push(Operand::Primitive);
                self.enter(self.blocks.index(target)?)?;
            }
            Instruction::ReturnReference => {
                self.note_result()?;
                self.apply(Op::Return, &["L"], "V")?;
            }
            Instruction::ReturnInteger => self.note_result()?,
            Instruction::Throw => self.apply(Op::Throw, &["L"], "V")?,
            Instruction::Return | Instruction::SubroutineReturn(_) => {}
            _ => {
                self.step(index, instruction)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn note_result(&mut self) -> Decoded<()> {
        let value = self.frame[self.top(1)?];
        let agrees = self.flow.returned.is_none_or(|known| known == value);
        self.flow.returned = Some(if agrees { value } else { Operand::Primitive });
        Ok(())
    }

    fn step(&mut self, index: usize, instruction: Instruction) -> Decoded<()> {
        let pool = self.pool;
        let class = |index| pool.class_name(index);
        match instruction {
            Instruction::Numbers(popped, pushed) => {
                self.discard(popped.into())?;
                (0..pushed).for_each(|_| self.frame.push(Operand::Primitive));
            }
            Instruction::Small(value) => self.frame.push(Operand::Small(value)),
            Instruction::Null => self.frame.push(Operand::Null),
            Instruction::Load(variable) => self.frame.push(match self.variables[usize::from(variable)] {
                Variable::Fixed(value) => value,
                Variable::Framed(position) => self.frame[position],
            }),
            Instruction::Store(variable) => {
                let top = self.top(1)?;
                let value = self.frame.remove(top);
                match &mut self.variables[usize::from(variable)] {
                    Variable::Fixed(fixed) => *fixed = value,
                    Variable::Framed(position) => {
                        self.frame[*position] = value;
                        self.stores.push((index, *position, value));
                    }
                }
            }
            Instruction::Duplicate { words, under } => {
                let copy = Frame::from_slice(&self.frame[self.top(words.into())?..]);
                self.frame.insert_from_slice(self.top((words + under).into())?, &copy);
            }
            Instruction::Swap => {
                let top = self.top(2)?;
                self.frame.swap(top, top + 1);
            }
            Instruction::Constant(index) => match pool.constant(index)? {
                Constant::Integer(_) => self.frame.push(Operand::Primitive),
                Constant::Number(kind) => {
                    (0..descriptor::words(kind)).for_each(|_| self.frame.push(Operand::Primitive))
                }
                constant @ Constant::Dynamic { descriptor, .. } => {
                    self.apply(Op::Constant(constant), &[], descriptor)?
                }
                constant => self.apply(Op::Constant(constant), &[], "L")?,
            },
            Instruction::New(index) => self.apply(Op::New(class(index)?), &[], "L")?,
            Instruction::NewPrimitiveArray(element) => {
                self.apply(Op::NewArrayOfType(array_descriptor(element)?), &["I"], "L")?;
            }
            Instruction::NewArray(index) => self.apply(Op::NewArray(class(index)?), &["I"], "L")?,
            Instruction::NewNestedArray(index, levels) => {
                self.apply(Op::NewArrayOfType(class(index)?), &vec!["I"; levels.into()], "L")?;
            }
            Instruction::Get { field, is_static } => {
                let field = pool.member(field)?;
                self.apply(Op::Get(field), &["L"][usize::from(is_static)..], field.descriptor)?;
            }
            Instruction::Put { field, is_static } => {
                let field = pool.member(field)?;
                self.apply(Op::Put(field), &["L", field.descriptor][usize::from(is_static)..], "V")?;
            }
            Instruction::GetElement => {
                self.discard(1)?;
                self.apply(Op::GetElement, &["L"], "L")?;
            }
            Instruction::PutElement => {
                self.frame.remove(self.top(2)?);
                self.apply(Op::PutElement, &["L", "L"], "V")?;
            }
            Instruction::Cast(index) => self.apply(Op::Cast(class(index)?), &["L"], "L")?,
            Instruction::InstanceOf(index) => self.apply(Op::InstanceOf(class(index)?), &["L"], "Z")?,
            Instruction::Call(invoke, index) => {
                let method = pool.member(index)?;
                let MethodType { mut parameters, result } = MethodType::parse(method.descriptor)?;
                if invoke != Invoke::Static {
                    parameters.insert(0, "L");
                }
                self.apply(Op::Call(invoke, method), &parameters, result)?;
            }
            Instruction::Dynamic(index) => {
                let Bootstrap { descriptor, arguments, .. } = pool.bootstrap(index)?;
                self.work.spend(arguments.len() * STEPS_PER_BOOTSTRAP_ARGUMENT)?;
                let MethodType { parameters, result } = MethodType::parse(descriptor)?;
                self.apply(Op::Dynamic(index, descriptor), &parameters, result)?;
            }
            _ => unreachable!("`transfer_control` runs the jumps"),
        }
        Ok(())
    }

    /// Adds a node that pops values of the types `popped` and pushes one of type `pushed`. `L` is any reference.
    fn apply(&mut self, op: Op<'a>, popped: &[&str], pushed: &str) -> Decoded<()> {
        let bottom = self.top(popped.iter().map(|kind| descriptor::words(kind)).sum())?;
        let mut operands = Frame::new();
        let mut position = bottom;
        for kind in popped.iter().filter(|kind| **kind != "V") {
            operands.push(self.frame[position]);
            position += descriptor::words(kind);
        }
        self.frame.truncate(bottom);
        let value = self.flow.push(op, &operands, self.origin);
        let assumed = self.assumptions.and_then(|assumed| assumed(op, self.origin.offset));
        match (descriptor::is_reference(pushed), assumed) {
            (true, Some(Operand::Null)) => self.frame.push(Operand::Null),
            (true, _) => self.frame.push(value),
            (false, Some(flag @ Operand::Small(_))) if pushed == "Z" => self.frame.push(flag),
            (false, _) => (0..descriptor::words(pushed)).for_each(|_| self.frame.push(Operand::Primitive)),
        }
        Ok(())
    }

    /// Where the top `words` words of the stack start.
    fn top(&self, words: usize) -> Decoded<usize> {
        let start = self.frame.len().checked_sub(words).filter(|&start| start >= self.stack_start);
        start.ok_or_else(|| "the operand stack underflows".into())
    }

    fn discard(&mut self, words: usize) -> Decoded<()> {
        self.frame.truncate(self.top(words)?);
        Ok(())
    }

    /// After a `jsr`, a variable holds what it held before or what the subroutine stored in it.
    fn return_from_subroutines(&mut self) -> Decoded<()> {
        let instructions = &self.listing.instructions;
        for (index, &(_, instruction)) in instructions.iter().enumerate() {
            let Instruction::Subroutine(target) = instruction else { continue };
            self.work.scan(instructions.len() + self.stores.len())?;
            let Some(Entry { frame: after, .. }) = self.entries.get(&(index + 1)) else { continue };
            let start = self.blocks.index(target)?;
            let Instruction::Store(address) = instructions[start].1 else { continue };
            let returns =
                |&at: &usize| matches!(instructions[at].1, Instruction::SubroutineReturn(to) if to == address);
            let body = start..(start..instructions.len()).find(returns).unwrap_or(instructions.len());
            for &(_, position, value) in self.stores.iter().filter(|(at, ..)| body.contains(at)) {
                self.work.spend(1)?;
                self.merges.add(after[position], value);
            }
        }
        Ok(())
    }
}
