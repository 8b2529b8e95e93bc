//! What a row of the program table can say.

use super::secrets::{run_client, run_unknown};
use super::verbs::Verb;
use super::{Call, Flag};
use crate::effect::Hazard;
use crate::process::{Process, StartedShell};

#[derive(Clone, Copy)]
pub struct Row {
    /// Separated by spaces. The first names the row in verdicts.
    pub names: &'static str,
    /// Commands that the tests run in the fixture project, one per line.
    pub examples: &'static str,
    /// Options that matter only for their role, in the notation of [`Flag::new`].
    pub options: &'static [(&'static str, Role)],
    /// Options that the row's model looks up.
    pub flags: &'static [Flag],
    /// Options that matter only for their arity.
    pub other_options: &'static str,
    /// By position. The last role goes for all further operands.
    pub operands: &'static [Role],
    /// The role of the final operand, where there are two or more.
    pub last: Option<Role>,
    /// The first operand ends the options, as for most wrappers.
    pub options_first: bool,
    /// A secret among its arguments is being used: a password, a pattern, a script's input. Other programs would quote
    /// it in an error message.
    pub takes_secrets: bool,
    /// It is many programs in one, and acts as whichever it is called.
    pub goes_by_name: bool,
    /// No long option may be abbreviated.
    pub is_exact: bool,
    /// It comes from a policy file, and adds to any row of the same name.
    pub is_declared: bool,
    /// The subcommands that do harm which is not about a path.
    pub verbs: &'static [Verb],
    /// What takes its place on macOS.
    pub on_macos: Option<&'static Row>,
    pub output: Output,
    pub starts: StartedShell,
    /// For a program that roles cannot describe. It takes the place of the operands' roles and the output.
    pub model: Option<Model>,
}

pub type Model = fn(&mut dyn Process<'_>, &Call<'_>);

/// What a program does with an operand or an option's value, or what a flag turns on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Plain data.
    Text,
    /// A file whose content goes into the output.
    Read,
    /// A file that lists more files to read.
    ReadListed,
    /// A file that is used and not shown, such as a key or a list of patterns.
    Use,
    /// A file that gets the output.
    Write,
    /// A file that gets something else: a log, a map, a report.
    Log,
    /// A file that is changed where it is.
    Edit,
    Delete,
    Metadata,
    MakeDirectory,
    /// The start of the names of new files.
    Prefix,
    /// A directory that gets files of unknown names.
    Into,
    /// The directory to work in.
    Enter,
    /// Shell text.
    Script,
    /// This operand and all after it are a command.
    Command,
    /// This operand and all after it are joined into shell text.
    Words,
    /// `NAME=value`, for the command.
    Export,
    /// A remote host, or a name that is looked up.
    Host,
    /// A file that is sent to the host.
    Upload,
    /// Text that is sent to the host. `@name` stands for a file.
    Payload,
    /// Text that is sent to the host as it is.
    Message,
    /// An option that takes the place of the first operand, as `grep -e` does.
    Lead,
    Recursive,
    /// Files that are read are written back.
    InPlace,
    /// Nothing is changed or run.
    DryRun,
    /// No verb does its harm, unless the value says "false" or "none".
    Rehearsal,
    /// The output tells nothing of the input's content.
    Summarise,
    /// It names the shell that gets the shell text.
    ChoosesShell,
    /// A link is itself meant.
    NoFollow,
    /// It has no other role, and git's `--no-name` cancels it.
    Negatable,
    Danger(Hazard),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Nothing,
    /// Unknown text that owes nothing to any file.
    Unknown,
    /// One line of this shape.
    Line(char),
    /// Computed from the files read, or else from standard input.
    Derived,
    /// Some of the lines of the input, in some order.
    Lines,
    /// The input as it is.
    Verbatim,
    /// What the host answers.
    Download,
    /// Shell settings, to be evaluated.
    Settings,
}

pub const fn row(names: &'static str, examples: &'static str) -> Row {
    Row {
        names,
        examples,
        options: &[],
        flags: &[],
        other_options: "",
        operands: &[Role::Text],
        last: None,
        options_first: false,
        takes_secrets: false,
        goes_by_name: false,
        is_exact: false,
        is_declared: false,
        verbs: &[],
        on_macos: None,
        output: Output::Unknown,
        starts: StartedShell::Any,
        model: None,
    }
}

/// A program that reads its operands, or standard input, and prints something made from them.
pub const fn filter(names: &'static str, examples: &'static str) -> Row {
    row(names, examples).operands(&[Role::Read]).prints(Output::Derived)
}

/// A program that runs its operands as a command.
pub const fn wrapper(names: &'static str, examples: &'static str) -> Row {
    row(names, examples).operands(&[Role::Command]).prints(Output::Nothing).options_first()
}

/// A program of which only some subcommands are known. For the rest it is code that cannot be read.
pub const fn tool(names: &'static str, examples: &'static str) -> Row {
    row(names, examples).takes_secrets().exact().model(|process, call| run_unknown(process, call.arguments))
}

/// As [`tool`], for one whose subcommands, such as `rm`, are about things that are not on this machine.
pub const fn client(names: &'static str, examples: &'static str) -> Row {
    tool(names, examples).model(|process, call| run_client(process, call.arguments))
}

impl Row {
    pub const fn options(self, options: &'static [(&'static str, Role)]) -> Self {
        Self { options, ..self }
    }

    pub const fn flags(self, flags: &'static [Flag]) -> Self {
        Self { flags, ..self }
    }

    pub const fn also(self, other_options: &'static str) -> Self {
        Self { other_options, ..self }
    }

    pub const fn operands(self, operands: &'static [Role]) -> Self {
        Self { operands, ..self }
    }

    pub const fn last(self, role: Role) -> Self {
        Self { last: Some(role), ..self }
    }

    pub const fn options_first(self) -> Self {
        Self { options_first: true, ..self }
    }

    pub const fn takes_secrets(self) -> Self {
        Self { takes_secrets: true, ..self }
    }

    pub const fn goes_by_name(self) -> Self {
        Self { goes_by_name: true, ..self }
    }

    pub const fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    pub const fn abbreviated(self) -> Self {
        Self { is_exact: false, ..self }
    }

    pub const fn verbs(self, verbs: &'static [Verb]) -> Self {
        Self { verbs, ..self }
    }

    pub const fn on_macos(self, row: &'static Row) -> Self {
        Self { on_macos: Some(row), ..self }
    }

    pub const fn prints(self, output: Output) -> Self {
        Self { output, ..self }
    }

    pub const fn starts(self, starts: StartedShell) -> Self {
        Self { starts, ..self }
    }

    pub const fn model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    pub fn name(&self) -> &'static str {
        &self.names[..self.names.bytes().take_while(|byte| *byte != b' ').count()]
    }

    pub fn all_options(&self) -> impl Iterator<Item = Flag> {
        let with_roles = self.options.iter().map(|(spellings, role)| Flag::new(spellings).role(*role));
        let of_verbs = self.verbs.iter().flat_map(|verb| verb.flags());
        with_roles.chain(self.flags.iter().copied()).chain(of_verbs).chain([Flag::new(self.other_options)])
    }

    pub fn is_wrapper(&self) -> bool {
        self.operands.iter().any(|role| matches!(role, Role::Command | Role::Words))
    }
}
