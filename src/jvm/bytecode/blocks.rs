//! Finds a method's basic blocks, exception handlers and source lines.

use super::decode::{Instruction, Listing};
use crate::jvm::classfile::{Code, Decoded, Pool};

/// An entry of the exception table, by instruction index.
pub struct Handler<'a> {
    pub covers: std::ops::Range<usize>,
    pub start: usize,
    pub class: Option<&'a str>,
}

/// What is known of one instruction before the method is interpreted.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub starts_block: bool,
    /// How many paths lead here, saturating.
    pub paths: u8,
    /// Whether a later instruction jumps back here.
    is_loop_head: bool,
    pub line: u16,
}

/// The control flow of a method.
pub struct Blocks<'a> {
    pub marks: Vec<Mark>,
    pub handlers: Vec<Handler<'a>>,
    /// The index of the instruction at each bytecode offset.
    indices: Vec<Option<u16>>,
}

impl<'a> Blocks<'a> {
    pub fn of(listing: &Listing, code: &Code<'a>, pool: &Pool<'a>) -> Decoded<Self> {
        let count = listing.instructions.len();
        let &(last, _) = listing.instructions.last().ok_or("a method has no instructions")?;
        let mut indices = vec![None; last as usize + 1];
        for (index, &(offset, _)) in listing.instructions.iter().enumerate() {
            indices[offset as usize] = Some(index as u16);
        }
        // The extra mark is for the end of the code, which blocks and handlers may reach to.
        let mut blocks = Self { marks: vec![Mark::default(); count + 1], handlers: Vec::new(), indices };
        blocks.add_paths(0, 1);
        for (index, &(_, instruction)) in listing.instructions.iter().enumerate() {
            blocks.follow(index, instruction, listing)?;
        }
        for &[from, to, start, class] in &code.handlers {
            let end = if to > last { count } else { blocks.index(to.into())? };
            let (covers, start) = (blocks.index(from.into())?..end, blocks.index(start.into())?);
            blocks.add_paths(covers.start, 0);
            blocks.add_paths(covers.end, 0);
            blocks.add_paths(start, 2);
            let class = (class != 0).then(|| pool.class_name(class)).transpose()?;
            blocks.handlers.push(Handler { covers, start, class });
        }
        blocks.number_lines(code, pool)?;
        Ok(blocks)
    }

    /// The index of the instruction at a bytecode offset.
    pub fn index(&self, offset: i32) -> Decoded<usize> {
        let index = usize::try_from(offset).ok().and_then(|offset| *self.indices.get(offset)?);
        index.map(usize::from).ok_or_else(|| "a jump or handler does not point at an instruction".into())
    }

    /// Records how many paths really lead to some blocks, and says whether any has ceased to be a join.
    /// A loop's head stays one, since what is assumed of one round need not hold of those before it.
    pub fn keep_paths(&mut self, arrivals: impl Iterator<Item = (usize, u8)>) -> bool {
        let mut is_simpler = false;
        for (index, paths) in arrivals {
            if self.marks[index].is_loop_head {
                continue;
            }
            is_simpler |= std::mem::replace(&mut self.marks[index].paths, paths) > 1 && paths == 1;
        }
        is_simpler
    }

    fn add_paths(&mut self, index: usize, paths: u8) {
        self.marks[index].starts_block = true;
        self.marks[index].paths = self.marks[index].paths.saturating_add(paths);
    }

    fn follow(&mut self, index: usize, instruction: Instruction, listing: &Listing) -> Decoded<()> {
        if let Instruction::Branch(_, target) | Instruction::Jump(target) = instruction {
            let target = self.index(target)?;
            self.marks[target].is_loop_head |= target <= index;
        }
        match instruction {
            Instruction::Branch(_, target) => {
                self.add_paths(self.index(target)?, 1);
                self.add_paths(index + 1, 1);
            }
            Instruction::Subroutine(target) => {
                self.add_paths(self.index(target)?, 1);
                self.add_paths(index + 1, 2);
            }
            Instruction::Jump(target) => self.add_paths(self.index(target)?, 1),
            Instruction::Switch(start, end) => {
                for &target in &listing.cases[start as usize..end as usize] {
                    self.add_paths(self.index(target)?, 1);
                }
            }
            Instruction::SubroutineReturn(_)
            | Instruction::ReturnReference
            | Instruction::ReturnInteger
            | Instruction::Return
            | Instruction::Throw => {}
            _ => self.marks[index + 1].paths = self.marks[index + 1].paths.saturating_add(1),
        }
        Ok(())
    }

    fn number_lines(&mut self, code: &Code<'a>, pool: &Pool<'a>) -> Decoded<()> {
        code.lines(pool, |offset, line| {
            if let Some(&Some(index)) = self.indices.get(usize::from(offset)) {
                self.marks[usize::from(index)].line = line;
            }
        })?;
        let mut line = 0;
        for mark in &mut self.marks {
            line = if mark.line == 0 { line } else { mark.line };
            mark.line = line;
        }
        Ok(())
    }
}
