//! The JVM's opcodes (JVMS 7).

use crate::jvm::classfile::{Decoded, Input};

macro_rules! opcodes {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Opcode { $($name),* }

        const BY_NUMBER: &[Opcode] = &[$(Opcode::$name),*];
    };
}

opcodes! {
    /* 0x00 */ Nop AConstNull IConstM1 IConst0 IConst1 IConst2 IConst3 IConst4
    /* 0x08 */ IConst5 LConst0 LConst1 FConst0 FConst1 FConst2 DConst0 DConst1
    /* 0x10 */ BIPush SIPush LdC LdCW LdC2W ILoad LLoad FLoad
    /* 0x18 */ DLoad ALoad ILoad0 ILoad1 ILoad2 ILoad3 LLoad0 LLoad1
    /* 0x20 */ LLoad2 LLoad3 FLoad0 FLoad1 FLoad2 FLoad3 DLoad0 DLoad1
    /* 0x28 */ DLoad2 DLoad3 ALoad0 ALoad1 ALoad2 ALoad3 IALoad LALoad
    /* 0x30 */ FALoad DALoad AALoad BALoad CALoad SALoad IStore LStore
    /* 0x38 */ FStore DStore AStore IStore0 IStore1 IStore2 IStore3 LStore0
    /* 0x40 */ LStore1 LStore2 LStore3 FStore0 FStore1 FStore2 FStore3 DStore0
    /* 0x48 */ DStore1 DStore2 DStore3 AStore0 AStore1 AStore2 AStore3 IAStore
    /* 0x50 */ LAStore FAStore DAStore AAStore BAStore CAStore SAStore Pop
    /* 0x58 */ Pop2 Dup DupX1 DupX2 Dup2 Dup2X1 Dup2X2 Swap
    /* 0x60 */ IAdd LAdd FAdd DAdd ISub LSub FSub DSub
    /* 0x68 */ IMul LMul FMul DMul IDiv LDiv FDiv DDiv
    /* 0x70 */ IRem LRem FRem DRem INeg LNeg FNeg DNeg
    /* 0x78 */ IShL LShL IShR LShR IUShR LUShR IAnd LAnd
    /* 0x80 */ IOr LOr IXor LXor IInc I2L I2F I2D
    /* 0x88 */ L2I L2F L2D F2I F2L F2D D2I D2L
    /* 0x90 */ D2F I2B I2C I2S LCmp FCmpL FCmpG DCmpL
    /* 0x98 */ DCmpG IfEq IfNe IfLt IfGe IfGt IfLe IfICmpEq
    /* 0xa0 */ IfICmpNe IfICmpLt IfICmpGe IfICmpGt IfICmpLe IfACmpEq IfACmpNe Goto
    /* 0xa8 */ JSr Ret TableSwitch LookupSwitch IReturn LReturn FReturn DReturn
    /* 0xb0 */ AReturn Return GetStatic PutStatic GetField PutField InvokeVirtual InvokeSpecial
    /* 0xb8 */ InvokeStatic InvokeInterface InvokeDynamic New NewArray ANewArray ArrayLength AThrow
    /* 0xc0 */ CheckCast InstanceOf MonitorEnter MonitorExit Wide MultiANewArray IfNull IfNonNull
    /* 0xc8 */ GotoW JSrW
}

impl Opcode {
    #[inline]
    pub fn read(input: &mut Input) -> Decoded<Self> {
        BY_NUMBER.get(usize::from(input.u8()?)).copied().ok_or_else(|| "an instruction has an unknown opcode".into())
    }
}
