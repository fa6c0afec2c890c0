//! Sorts the JVM's two hundred instructions into the few kinds that matter to references.

use super::opcode::Opcode;
use super::{Invoke, Operand};
use crate::jvm::classfile::{Decoded, Input};

/// An instruction. Numbers are indices of variables or constants; jumps are by bytecode offset.
#[derive(Debug, Clone, Copy)]
pub enum Instruction {
    /// Pops this many words, then pushes that many words of numbers.
    Numbers(u8, u8),
    Small(i8),
    Null,
    Load(u16),
    Store(u16),
    /// Copies the top `words` words to below the `under` words beneath them.
    Duplicate {
        words: u8,
        under: u8,
    },
    Swap,
    Constant(u16),
    New(u16),
    NewPrimitiveArray(u8),
    NewArray(u16),
    NewNestedArray(u16, u8),
    Get {
        field: u16,
        is_static: bool,
    },
    Put {
        field: u16,
        is_static: bool,
    },
    GetElement,
    PutElement,
    Cast(u16),
    InstanceOf(u16),
    Call(Invoke, u16),
    Dynamic(u16),
    /// Pops what it tests, then jumps or goes on.
    Branch(Test, i32),
    Jump(i32),
    /// Jumps to one of this range of [`Listing::cases`].
    Switch(u32, u32),
    Subroutine(i32),
    SubroutineReturn(u16),
    ReturnReference,
    /// Returns an `int`, or a value of a smaller type.
    ReturnInteger,
    Return,
    Throw,
}

/// When a branch jumps.
#[derive(Debug, Clone, Copy)]
pub enum Test {
    /// If the top word is zero or null.
    Absent,
    /// If it is neither.
    Present,
    /// On some comparison of this many words.
    Other(u8),
}

impl Test {
    pub fn words(self) -> usize {
        if let Self::Other(words) = self { words.into() } else { 1 }
    }

    /// Whether the branch jumps, if the top word decides that.
    pub fn outcome(self, top: Operand) -> Option<bool> {
        let is_absent = top.is_constant().then_some(matches!(top, Operand::Null | Operand::Small(0)))?;
        match self {
            Self::Absent => Some(is_absent),
            Self::Present => Some(!is_absent),
            Self::Other(_) => None,
        }
    }
}

/// A method's instructions.
pub struct Listing {
    /// Each with its offset.
    pub instructions: Vec<(u16, Instruction)>,
    pub cases: Vec<i32>,
}

impl Listing {
    pub fn of(code: &[u8]) -> Decoded<Self> {
        let mut listing = Self { instructions: Vec::with_capacity(code.len()), cases: Vec::new() };
        let mut input = Input(code);
        while !input.0.is_empty() {
            let offset = u16::try_from(code.len() - input.0.len());
            let offset = offset.map_err(|_| "a method has more than 65535 bytes of code")?;
            let instruction = listing.next(offset, &mut input)?;
            listing.instructions.push((offset, instruction));
        }
        Ok(listing)
    }

    fn switch(&mut self, at: u16, input: &mut Input, has_keys: bool) -> Decoded<Instruction> {
        let (start, to) = (self.cases.len() as u32, |offset: i32| offset.saturating_add(at.into()));
        input.bytes(usize::from(3 - at % 4))?;
        let (default, first) = (input.i32()?, i64::from(input.i32()?));
        let count = if has_keys { first } else { i64::from(input.i32()?) - first + 1 };
        for _ in 0..u64::try_from(count).map_err(|_| "a switch has a negative number of cases")? {
            input.bytes(if has_keys { 4 } else { 0 })?;
            self.cases.push(to(input.i32()?));
        }
        self.cases.push(to(default));
        Ok(Instruction::Switch(start, self.cases.len() as u32))
    }

    #[inline]
    #[rustfmt::skip]
    fn next(&mut self, at: u16, input: &mut Input) -> Decoded<Instruction> {
        use Instruction as I;
        use Opcode::*;
        let mut opcode = Opcode::read(input)?;
        let is_wide = opcode == Wide;
        if is_wide {
            opcode = Opcode::read(input)?;
            if !matches!(opcode, ILoad | LLoad | FLoad | DLoad | ALoad | IStore | LStore | FStore | DStore | AStore | IInc | Ret) {
                return Err("`wide` comes before an instruction that has no wide form".into());
            }
        }
        let variable = |input: &mut Input| if is_wide { input.u16() } else { input.u8().map(u16::from) };
        let near = |input: &mut Input| input.u16().map(|offset| i32::from(at) + i32::from(offset.cast_signed()));
        let far = |input: &mut Input| input.i32().map(|offset| offset.saturating_add(at.into()));
        Ok(match opcode {
            Nop | Wide => I::Numbers(0, 0),
            IInc => variable(input).and(variable(input)).and(Ok(I::Numbers(0, 0)))?,
            SIPush => input.u16().and(Ok(I::Numbers(0, 1)))?,
            ILoad | FLoad => variable(input).and(Ok(I::Numbers(0, 1)))?,
            LLoad | DLoad => variable(input).and(Ok(I::Numbers(0, 2)))?,
            IStore | FStore => variable(input).and(Ok(I::Numbers(1, 0)))?,
            LStore | DStore => variable(input).and(Ok(I::Numbers(2, 0)))?,
            FConst0 | FConst1 | FConst2 | ILoad0 | ILoad1 | ILoad2 | ILoad3 | FLoad0 | FLoad1 | FLoad2 | FLoad3 => I::Numbers(0, 1),
            LConst0 | LConst1 | DConst0 | DConst1
            | LLoad0 | LLoad1 | LLoad2 | LLoad3 | DLoad0 | DLoad1 | DLoad2 | DLoad3 => I::Numbers(0, 2),
            Pop | MonitorEnter | MonitorExit
            | IStore0 | IStore1 | IStore2 | IStore3 | FStore0 | FStore1 | FStore2 | FStore3 => I::Numbers(1, 0),
            Pop2 | LStore0 | LStore1 | LStore2 | LStore3 | DStore0 | DStore1 | DStore2 | DStore3 => I::Numbers(2, 0),
            INeg | FNeg | I2F | F2I | I2B | I2C | I2S | ArrayLength => I::Numbers(1, 1),
            I2L | I2D | F2L | F2D => I::Numbers(1, 2),
            IAdd | ISub | IMul | IDiv | IRem | IAnd | IOr | IXor | IShL | IShR | IUShR
            | FAdd | FSub | FMul | FDiv | FRem | FCmpL | FCmpG | L2I | L2F | D2I | D2F
            | IALoad | FALoad | BALoad | CALoad | SALoad => I::Numbers(2, 1),
            LNeg | DNeg | L2D | D2L | LALoad | DALoad => I::Numbers(2, 2),
            IAStore | FAStore | BAStore | CAStore | SAStore => I::Numbers(3, 0),
            LShL | LShR | LUShR => I::Numbers(3, 2),
            LAStore | DAStore => I::Numbers(4, 0),
            LCmp | DCmpL | DCmpG => I::Numbers(4, 1),
            LAdd | LSub | LMul | LDiv | LRem | LAnd | LOr | LXor | DAdd | DSub | DMul | DDiv | DRem => I::Numbers(4, 2),

            IConstM1 => I::Small(-1), IConst0 => I::Small(0), IConst1 => I::Small(1), IConst2 => I::Small(2),
            IConst3 => I::Small(3), IConst4 => I::Small(4), IConst5 => I::Small(5),
            BIPush => I::Small(input.u8()?.cast_signed()),
            AConstNull => I::Null,
            LdC => I::Constant(input.u8()?.into()),
            LdCW | LdC2W => I::Constant(input.u16()?),

            ALoad0 => I::Load(0), ALoad1 => I::Load(1), ALoad2 => I::Load(2), ALoad3 => I::Load(3),
            ALoad => I::Load(variable(input)?),
            AStore0 => I::Store(0), AStore1 => I::Store(1), AStore2 => I::Store(2), AStore3 => I::Store(3),
            AStore => I::Store(variable(input)?),

            Dup => I::Duplicate { words: 1, under: 0 }, Dup2 => I::Duplicate { words: 2, under: 0 },
            DupX1 => I::Duplicate { words: 1, under: 1 }, Dup2X1 => I::Duplicate { words: 2, under: 1 },
            DupX2 => I::Duplicate { words: 1, under: 2 }, Dup2X2 => I::Duplicate { words: 2, under: 2 },
            Swap => I::Swap,

            New => I::New(input.u16()?),
            NewArray => I::NewPrimitiveArray(input.u8()?),
            ANewArray => I::NewArray(input.u16()?),
            MultiANewArray => I::NewNestedArray(input.u16()?, input.u8()?),
            GetField | GetStatic => I::Get { field: input.u16()?, is_static: opcode == GetStatic },
            PutField | PutStatic => I::Put { field: input.u16()?, is_static: opcode == PutStatic },
            AALoad => I::GetElement,
            AAStore => I::PutElement,
            CheckCast => I::Cast(input.u16()?),
            InstanceOf => I::InstanceOf(input.u16()?),

            InvokeStatic => I::Call(Invoke::Static, input.u16()?),
            InvokeSpecial => I::Call(Invoke::Special, input.u16()?),
            InvokeVirtual => I::Call(Invoke::Virtual, input.u16()?),
            InvokeInterface | InvokeDynamic => match (opcode, input.u16()?, input.array()?) {
                (InvokeInterface, method, [1..=255, 0]) => I::Call(Invoke::Virtual, method),
                (InvokeDynamic, site, [0, 0]) => I::Dynamic(site),
                _ => return Err("a call has a wrong last operand".into()),
            },

            IfEq | IfNull => I::Branch(Test::Absent, near(input)?),
            IfNe | IfNonNull => I::Branch(Test::Present, near(input)?),
            IfLt | IfGe | IfGt | IfLe => I::Branch(Test::Other(1), near(input)?),
            IfICmpEq | IfICmpNe | IfICmpLt | IfICmpGe | IfICmpGt | IfICmpLe
            | IfACmpEq | IfACmpNe => I::Branch(Test::Other(2), near(input)?),
            Goto => I::Jump(near(input)?),
            GotoW => I::Jump(far(input)?),
            TableSwitch | LookupSwitch => self.switch(at, input, opcode == LookupSwitch)?,
            JSr => I::Subroutine(near(input)?),
            JSrW => I::Subroutine(far(input)?),
            Ret => I::SubroutineReturn(variable(input)?),
            AReturn => I::ReturnReference,
            IReturn => I::ReturnInteger,
            Return | LReturn | FReturn | DReturn => I::Return,
            AThrow => I::Throw,
        })
    }
}

/// What `newarray` makes of its operand.
pub fn array_descriptor(element: u8) -> Decoded<&'static str> {
    let known = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"].get(usize::from(element).wrapping_sub(4));
    known.copied().ok_or_else(|| "an array has an unknown type of element".into())
}
