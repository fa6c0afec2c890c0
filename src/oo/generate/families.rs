//! Programs that show how an analysis scales.

use super::text::Text;
use crate::oo::syntax::lexer::MAX_NESTING;

/// The most levels that [`nested_closures`] can have within the limit on nesting.
pub const MAX_CLOSURE_LEVELS: usize = MAX_NESTING - 2;

/// A lab program in which `main` starts a chain of `depth` virtual calls.
pub fn call_chain(depth: usize) -> String {
    let mut text = Text::new(format_args!("chain{depth}"));
    text.line("class Link");
    text.line("func main {");
    text.line("var link: Link");
    text.line("link = new Link");
    for level in 1..=depth {
        text.line(format!("s{level}: {}.m{level}()", if level == 1 { "link" } else { "this" }));
        text.line("}");
        text.line(format!("method Link.m{level} {{"));
    }
    text.line("}");
    text.finish()
}

/// The worst case for k-CFA, with `levels` up to [`MAX_CLOSURE_LEVELS`].
///
/// Each level's closure binds `x1`, `x2` and so on, and is called from two sites. The innermost
/// one captures them all, so 1-CFA with linked environments tells 2^`levels` of them apart.
pub fn nested_closures(levels: usize) -> String {
    let mut text = start(&format!("closures{levels}"));
    for level in 1..=levels {
        text.line("var f: Fn");
        text.line(format!("f = fn level{level}(x{level}: Bit): Fn {{"));
    }
    text.line("var result: Fn");
    text.line("result = fn innermost() {");
    (1..=levels).for_each(|level| text.line(format!("use{level}: x{level}.use()")));
    text.line("}");
    for level in (1..=levels).rev() {
        text.line("return result");
        text.line("}");
        call_twice(&mut text, level, "f", "Fn");
    }
    text.line("last: result()");
    text.line("}");
    text.finish()
}

/// [`nested_closures`] written with objects. Each one copies the variables into its own fields,
/// which keeps k-CFA polynomial.
pub fn nested_objects(levels: usize) -> String {
    let class = |level: usize| if level > levels { "Innermost".to_owned() } else { format!("Level{level}") };
    let mut text = start(&format!("objects{levels}"));
    // `main` is level 0. Every level makes the object of the next.
    for level in 0..=levels {
        let (next, variable) = (class(level + 1), if level < levels { "f" } else { "result" });
        text.line(format!("var {variable}: {next}"));
        text.line(format!("{variable} = new {next}"));
        (1..level).for_each(|outer| load(&mut text, outer));
        (1..=level).for_each(|outer| text.line(format!("{variable}.x{outer} = x{outer}")));
        if level < levels {
            call_twice(&mut text, level + 1, "f.apply", "Innermost");
        }
        text.line(if level == 0 { "last: result.apply()" } else { "return result" });
        text.line("}");

        text.line(format!("class {next}"));
        (1..=level).for_each(|outer| text.line(format!("field {next}.x{outer}: Bit")));
        let signature = if level < levels { format!("(x{}: Bit): Innermost", level + 1) } else { String::new() };
        text.line(format!("method {next}.apply{signature} {{"));
    }
    for level in 1..=levels {
        load(&mut text, level);
        text.line(format!("use{level}: x{level}.use()"));
    }
    text.line("}");
    text.finish()
}

/// Declares the two values that are passed around, and opens `main`.
fn start(name: &str) -> Text {
    let mut text = Text::new(name);
    text.line("abstract class Bit");
    for class in ["Zero", "One"] {
        text.line(format!("class {class} extends Bit"));
        text.line(format!("method {class}.use {{ }}"));
    }
    text.line("func main {");
    text
}

fn call_twice(text: &mut Text, level: usize, callee: &str, result: &str) {
    text.line(format!("var result: {result}"));
    for (bit, class) in [("zero", "Zero"), ("one", "One")] {
        text.line(format!("var {bit}: Bit"));
        text.line(format!("{bit} = new {class}"));
        text.line(format!("{bit}{level}: result = {callee}({bit})"));
    }
}

fn load(text: &mut Text, level: usize) {
    text.line(format!("var x{level}: Bit"));
    text.line(format!("x{level} = this.x{level}"));
}
