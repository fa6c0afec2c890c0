//! `examples`, `completions` and `man`: the files that go with an installed binary.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use include_dir::{Dir, include_dir};

use super::arguments::Arguments;
use super::output::{self, naming};
use super::{Outcome, Output, say};

static EXAMPLES: [(&str, Dir); 2] =
    [("inputs", include_dir!("$CARGO_MANIFEST_DIR/inputs")), ("rules", include_dir!("$CARGO_MANIFEST_DIR/rules"))];

#[derive(Args)]
#[command(arg = output::refused(), after_help = "\
A file that is already there is left as it is.

Examples:
  calligraph examples
  calligraph examples playground")]
pub struct ExamplesArguments {
    /// The folder in which to make `inputs` and `rules`
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(calligraph completions bash)
  calligraph completions fish -o calligraph.fish")]
pub struct CompletionsArguments {
    /// The shell that will read the script
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  calligraph man -o calligraph.1
  calligraph man ~/.local/share/man/man1")]
pub struct ManArguments {
    /// Write a page for each command into this folder, instead of printing the main one
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn write_examples(ExamplesArguments { folder }: &ExamplesArguments) -> Outcome {
    Ok(EXAMPLES.iter().try_for_each(|(name, files)| unpack(files, &folder.join(name)))?)
}

/// Unlike `Dir::extract`, this spares a file that the user has edited.
fn unpack(files: &Dir, root: &Path) -> io::Result<()> {
    let folder = root.join(files.path());
    fs::create_dir_all(&folder).map_err(|cause| naming(&folder, &cause))?;
    for file in files.files() {
        let path = root.join(file.path());
        match File::create_new(&path).and_then(|mut new| new.write_all(file.contents())) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(naming(&path, &cause)),
            Err(_) if !fs::read(&path).is_ok_and(|old| old == file.contents()) => {
                say(&format!("note: {} differs from the example, and stays", path.display()));
            }
            _ => {}
        }
    }
    files.dirs().try_for_each(|inner| unpack(inner, root))
}

pub fn print_completions(CompletionsArguments { shell }: &CompletionsArguments, out: &mut Output) -> Outcome {
    // clap_complete panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
    Ok(out.write_all(&script)?)
}

pub fn print_man(ManArguments { folder }: &ManArguments, has_file: bool, out: &mut Output) -> Outcome {
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    let Some(folder) = folder else { return Ok(out.write_all(page(&Man::new(command))?.as_bytes())?) };
    output::refuse(has_file, "man writes either one page with -o, or all of them into DIR")?;
    let write = |man: Man| fs::write(folder.join(man.get_filename()), page(&man)?);
    let mut pages = command.get_subcommands().chain([&command]).cloned().map(Man::new);
    Ok(fs::create_dir_all(folder).and_then(|()| pages.try_for_each(write)).map_err(|cause| naming(folder, &cause))?)
}

/// The examples must keep their lines, or they cannot be pasted.
fn page(man: &Man) -> io::Result<String> {
    let mut roff = Vec::new();
    man.render(&mut roff)?;
    Ok(String::from_utf8_lossy(&roff).replace("\n.SH EXTRA\n", "\n.SH NOTES\n.nf\n"))
}
