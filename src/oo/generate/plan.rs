//! The declarations of a random program, chosen before any body is written.

use super::Dialect;
use super::dice::Dice;
use super::text::Text;

/// An index into [`Plan::types`].
pub type Type = usize;

pub const ANY: Type = 0;
pub const FN: Type = 1;
const FIRST_DECLARED: Type = 2;

#[derive(Default)]
pub struct TypePlan {
    pub name: String,
    pub parent: Option<Type>,
    pub is_interface: bool,
    pub is_concrete: bool,
    /// Whether `new` avoids it, outside the methods of such classes. That is where RTA gains on CHA.
    pub is_rare: bool,
    interfaces: Vec<Type>,
    /// One bit for the type itself and for each supertype.
    supertypes: u64,
}

#[derive(Clone, Default)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
}

/// A function, or all the methods of one name.
pub struct Routine {
    pub name: String,
    pub signature: Signature,
    /// The types that define it. A function has none.
    pub owners: Vec<Type>,
}

pub struct Plan {
    pub is_extended: bool,
    pub types: Vec<TypePlan>,
    /// The first class. Most values are of this type, so that they meet often.
    pub root: Type,
    pub globals: Vec<Type>,
    /// The owner and the type of each field.
    pub fields: Vec<(Type, Type)>,
    /// `main`, the other functions, then the methods. The last has no parameters and no result.
    pub routines: Vec<Routine>,
}

impl Plan {
    pub fn new(dialect: Dialect, dice: &mut Dice) -> Self {
        let is_extended = dialect == Dialect::Extended;
        let mut plan = Self {
            is_extended,
            types: Vec::new(),
            root: 0,
            globals: Vec::new(),
            fields: Vec::new(),
            routines: Vec::new(),
        };
        plan.choose_types(dice);
        plan.globals = (0..dice.roll(1..=3)).map(|_| plan.value_type(dice)).collect();
        if is_extended {
            for _ in 0..dice.roll(1..=2) {
                let field = (dice.roll(plan.root..=plan.types.len() - 1), plan.value_type(dice));
                plan.fields.push(field);
            }
        }
        plan.choose_routines(dice);
        plan
    }

    fn choose_types(&mut self, dice: &mut Dice) {
        for name in ["Any", "Fn"] {
            self.add_type(TypePlan { name: name.to_owned(), ..TypePlan::default() });
        }
        for index in 0..if self.is_extended { dice.roll(1..=3) } else { 0 } {
            let interfaces = (FIRST_DECLARED..self.types.len()).filter(|_| dice.percent(50)).collect();
            self.add_type(TypePlan {
                name: format!("I{index}"),
                is_interface: true,
                interfaces,
                ..TypePlan::default()
            });
        }
        self.root = self.types.len();
        for index in 0..dice.roll(4..=8) {
            let is_root = index == 0 || (index > 2 && dice.percent(12));
            let parent = (!is_root).then(|| self.root + dice.roll(0..=index - 1).min(dice.roll(0..=index - 1)));
            let interfaces = (FIRST_DECLARED..self.root).filter(|_| dice.percent(25)).collect();
            let is_concrete = !(self.is_extended && index < 2 && dice.percent(35));
            let (name, is_rare) = (format!("C{index}"), dice.percent(25));
            self.add_type(TypePlan { name, parent, interfaces, is_concrete, is_rare, ..TypePlan::default() });
        }
    }

    fn add_type(&mut self, mut new: TypePlan) {
        let direct = new.parent.iter().chain(&new.interfaces);
        new.supertypes =
            direct.fold(1 << ANY | 1 << self.types.len(), |all, &above| all | self.types[above].supertypes);
        self.types.push(new);
    }

    fn choose_routines(&mut self, dice: &mut Dice) {
        self.routines.push(Routine { name: "main".to_owned(), signature: Signature::default(), owners: Vec::new() });
        for index in 0..dice.roll(1..=3) {
            let signature = self.signature(dice);
            self.routines.push(Routine { name: format!("f{index}"), signature, owners: Vec::new() });
        }
        let count = dice.roll(2..=3);
        for index in 0..count {
            let is_last = index + 1 == count;
            let signature = if is_last { Signature::default() } else { self.signature(dice) };
            // One interface and one of its subtypes at most, so that no default is ambiguous.
            let upper = dice.pick(FIRST_DECLARED..self.root).filter(|_| dice.percent(50));
            let lower = upper.and_then(|upper| dice.pick((upper + 1..self.root).filter(|&it| self.fits(it, upper))));
            let mut owners: Vec<_> = upper.into_iter().chain(lower).collect();
            let chance = if is_last && self.is_extended { 85 } else { 45 };
            owners.extend((self.root..self.types.len()).filter(|_| dice.percent(chance)));
            if owners.is_empty() {
                owners.push(self.root);
            }
            self.routines.push(Routine { name: format!("m{index}"), signature, owners });
        }
    }

    pub fn signature(&self, dice: &mut Dice) -> Signature {
        if !self.is_extended {
            return Signature::default();
        }
        let count = [0, 1, 1, 1, 1, 2][dice.roll(0..=5)];
        let parameters = (0..count).map(|_| self.value_type(dice)).collect();
        Signature { parameters, result: dice.percent(85).then(|| self.value_type(dice)) }
    }

    /// A type for a variable.
    pub fn value_type(&self, dice: &mut Dice) -> Type {
        if dice.percent(if self.is_extended { 75 } else { 60 }) {
            return self.root;
        }
        dice.roll(if self.is_extended { ANY } else { FIRST_DECLARED }..=self.types.len() - 1)
    }

    pub fn fits(&self, class: Type, declared: Type) -> bool {
        self.types[class].supertypes >> declared & 1 == 1
    }

    pub fn subtypes(&self, declared: Type) -> impl Iterator<Item = Type> {
        (0..self.types.len()).filter(move |&class| self.fits(class, declared))
    }

    /// Whether `class` defines or inherits the method.
    pub fn has(&self, class: Type, routine: usize) -> bool {
        self.routines[routine].owners.iter().any(|&owner| self.fits(class, owner))
    }

    /// Whether a variable of type `declared` may receive a call of the method.
    pub fn understands(&self, declared: Type, routine: usize) -> bool {
        self.subtypes(declared).any(|class| self.has(class, routine))
    }

    pub fn name(&self, class: Type) -> &str {
        &self.types[class].name
    }

    /// Writes everything but the routines.
    pub fn declare(&self, text: &mut Text) {
        for class in &self.types[FIRST_DECLARED..] {
            let (keyword, relation) = match (class.is_interface, class.is_concrete) {
                (true, _) => ("interface", "extends"),
                (false, true) => ("class", "implements"),
                (false, false) => ("abstract class", "implements"),
            };
            let mut line = format!("{keyword} {}", class.name);
            if let Some(parent) = class.parent {
                line += &format!(" extends {}", self.name(parent));
            }
            if !class.interfaces.is_empty() {
                let names: Vec<_> = class.interfaces.iter().map(|&interface| self.name(interface)).collect();
                line += &format!(" {relation} {}", names.join(", "));
            }
            text.line(line);
        }
        for (index, &class) in self.globals.iter().enumerate() {
            text.line(format!("global g{index}: {}", self.name(class)));
        }
        for (index, &(owner, class)) in self.fields.iter().enumerate() {
            let (owner, class) = (self.name(owner), self.name(class));
            text.line(format!("field {owner}.a{index}: {class}"));
            text.line(format!("method {owner}.set{index}(value: {class}) {{ this.a{index} = value }}"));
            text.line(format!("method {owner}.get{index}: {class} {{ var v: {class}  v = this.a{index}  return v }}"));
        }
    }
}
