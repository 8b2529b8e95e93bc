//! Says what each effect amounts to, before any rule has a say.

use super::built_in::Detection;
use super::places::{Place, Places};
use super::{Policy, defaults, stakes};
use crate::effect::{
    Action, Cause, Change, Effect, Form, Hazard, Nature, Reach, Route, Standing, TOO_LARGE, Trace, is_disk, is_loopback,
};
use crate::path;
use crate::process::Sensitive as _;
use crate::syntax::tree::Span;
use crate::text::{display, is_known, is_open};
use crate::verdict::Basis;

pub struct Detected<'t> {
    pub detection: Detection,
    pub basis: Basis,
    pub reason: String,
    pub pattern: Option<String>,
    pub hold: Hold,
    pub form: Option<Form>,
    pub span: Span,
    pub word: &'t str,
    pub command: Option<usize>,
}

/// Who may relax a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    Project,
    /// It is about a path outside the project, or one that the user listed.
    User,
    Nobody,
}

/// A detection, before it is tied to its place in the command.
pub(super) struct Hit {
    detection: Detection,
    basis: Basis,
    reason: String,
    pattern: Option<String>,
    hold: Hold,
    /// It rests on known names alone.
    definite: bool,
}

impl Hit {
    pub(super) fn new(detection: Detection, reason: String) -> Self {
        let hold = if detection.is_fixed() { Hold::Nobody } else { Hold::Project };
        Self { detection, basis: Basis::Rule, reason, pattern: None, hold, definite: true }
    }

    pub(super) fn uncertain(self) -> Self {
        Self { basis: Basis::Uncertain, definite: false, ..self }
    }

    /// Not certain, though it rests on no unknown value.
    pub(super) fn unsure(self) -> Self {
        Self { basis: Basis::Uncertain, ..self }
    }

    pub(super) fn at(self, places: &Places<'_>, path: &str, place: Option<&Place>) -> Self {
        let hold = match place {
            Some(place) if place.locked => Hold::Nobody,
            _ if place.is_some_and(Place::is_users) || !places.is_inside(path) => Hold::User,
            _ => Hold::Project,
        };
        Self { pattern: place.map(|place| place.pattern.clone()), hold, ..self }
    }
}

pub fn detections<'t>(policy: &Policy, places: &Places<'_>, trace: &'t Trace) -> Vec<Detected<'t>> {
    let mut found = Vec::new();
    let changes = trace
        .effects
        .iter()
        .filter_map(|effect| Some((effect, hit_of(places, effect).or_else(|| hit_in_crowd(places, trace, effect))?)));
    for (effect, mut hit) in changes.chain(stakes::hits(places, trace)) {
        // A guess that led into a shell or a wrapper is surely a command, so what is uncertain in it counts too.
        let is_sure_guess = || {
            let parent = effect.command.and_then(|at| trace.commands[at].parent).map(|at| &trace.commands[at]);
            parent.is_some_and(|parent| parent.standing == Standing::Guessed)
                && matches!(
                    hit.detection,
                    Detection::MaybeProtected | Detection::UnknownCode | Detection::UnknownProgramPath
                )
        };
        match effect.standing {
            Standing::Stated => {}
            _ if !hit.definite && !is_sure_guess() => continue,
            Standing::OnDisk => {}
            Standing::Guessed => {
                let reason = format!("if an unknown program runs its arguments, {}", hit.reason);
                hit = Hit { detection: Detection::UnknownWrapper, basis: Basis::Uncertain, reason, ..hit };
            }
        }
        if let Some(line) = &effect.line {
            hit.reason = format!("{} (from {}:{})", hit.reason, shown(places, &line.file), line.number);
        }
        let Hit { detection, basis, reason, pattern, hold, definite: _ } = hit;
        let Effect { form, span, ref word, command, .. } = *effect;
        found.push(Detected { detection, basis, reason, pattern, hold, form: Some(form), span, word, command });
    }
    for (index, command) in
        trace.commands.iter().enumerate().filter(|(_, command)| command.standing != Standing::Guessed)
    {
        let name = || display(&command.arguments[0]);
        let mut add = |detection, reason, set_by| {
            let hold = if set_by == super::Origin::User { Hold::User } else { Hold::Project };
            let (span, command) = (command.span, Some(index));
            found.push(Detected {
                detection,
                basis: Basis::Rule,
                reason,
                pattern: None,
                hold,
                form: None,
                span,
                word: "",
                command,
            });
        };
        let wrapper =
            command.parent.map(|parent| &trace.commands[parent]).filter(|parent| parent.nature == Nature::Wrapper);
        if let Some((set_by, wrapper)) =
            policy.wrapper_floor.zip(wrapper).filter(|_| command.standing == Standing::Stated)
        {
            add(Detection::WrapperFloor, format!("{} runs under {}", name(), display(&wrapper.arguments[0])), set_by);
        }
        let mut parents = std::iter::successors(command.parent, |at| trace.commands[*at].parent);
        let is_exposed =
            command.nature == Nature::Opaque && parents.all(|at| trace.commands[at].nature != Nature::Sandbox);
        if let Some(set_by) = policy.sandbox_opaque.filter(|_| is_exposed) {
            add(Detection::SandboxOpaque, format!("{} runs code that cannot be read", name()), set_by);
        }
    }
    found
}

/// A path as a person in the project would write it.
pub fn shown(places: &Places<'_>, path: &str) -> String {
    display(&match (path::below(path, &places.site.root), places.home().and_then(|home| path::below(path, home))) {
        (Some(""), _) => ".".into(),
        (Some(relative), _) if places.site.root != "/" => relative.into(),
        (_, Some(relative)) => path::join("~", relative),
        _ => path.to_owned(),
    })
}

/// No member of a crowd is protected, but a path that is made from one may be.
fn hit_in_crowd(places: &Places<'_>, trace: &Trace, effect: &Effect) -> Option<Hit> {
    let Action::Change { change, path, reach } = &effect.action else { return None };
    let paths = trace.ledger.has_crowd(path).then(|| trace.ledger.spread(path))?;
    changed(places, effect, *change, paths.iter().find(|path| places.is_protected(path))?, *reach)
}

fn hit_of(places: &Places<'_>, effect: &Effect) -> Option<Hit> {
    let who = effect.form;
    match &effect.action {
        Action::Change { change, path, reach } => changed(places, effect, *change, path, *reach),
        Action::CheckOut { change, path, is_named } => {
            let effect =
                Effect { doubtful: effect.doubtful || !is_named, ..Effect::like(effect, effect.action.clone()) };
            changed(places, &effect, *change, path, if *change == Change::Delete { Reach::Tree } else { Reach::Entry })
        }
        Action::Read(_) | Action::Lose(..) => None,
        Action::Hand(path) => {
            let is_directory = || places.disk.entry(path) == Some(crate::disk::Entry::Directory);
            let secret = places.secret(path).filter(|_| !is_directory());
            let place = secret
                .or_else(|| places.protecting(path))
                .or_else(|| places.dedicated(path).filter(|_| !path.ends_with(".git")));
            let is_secret = secret.is_some() || (place.is_none() && places.is_secret_unnamed(path));
            let kind = if is_secret { "secret" } else { place.map(|_| "protected")? };
            let reason = format!("code that cannot be read would get the {kind} path {}", shown(places, path));
            Some(Hit::new(Detection::UnknownProgramPath, reason).uncertain().at(places, path, place)).map(|hit| {
                Hit {
                    // Reading such a path is fine, so a person may approve a tool that does.
                    hold: if hit.hold == Hold::Nobody { Hold::User } else { hit.hold },
                    ..hit
                }
            })
        }
        Action::Show(secret) => {
            Some(leak(places, Detection::SecretShown, secret, |what| format!("{who} would show {what}")))
        }
        Action::Commit { secret, file } => Some(leak(places, Detection::SecretCommitted, secret, |what| match file {
            Some(file) if !effect.from_secret => {
                format!("{who} would put {what} into {}, which git does not ignore", shown(places, file))
            }
            Some(_) => format!("{who} would put {what} into a file that git does not ignore"),
            None => format!("{who} would take {what} into the repository"),
        })),
        Action::Send { route, host, file, secret } => {
            let (detection, sent) = match (route, secret) {
                (Route::SocketPipe, _) => (Detection::FileExfilPipe, secret.as_ref().or(file.as_ref())?),
                (Route::SocketRedirect, _) => (Detection::FileExfilRedirect, secret.as_ref().or(file.as_ref())?),
                (Route::Client, Some(secret)) if **secret == *TOO_LARGE => (Detection::FileUpload, secret),
                (Route::Client, Some(secret)) => (Detection::SecretExfil, secret),
                (Route::Client, None) => (Detection::FileUpload, file.as_ref().filter(|_| !is_loopback(host))?),
            };
            let host = if is_known(host) && !host.is_empty() { host } else { "another machine" };
            Some(leak(places, detection, sent, |what| format!("{who} would send {what} to {host}")))
        }
        Action::Hazard(hazard, detail) => Some(hazardous(*hazard, &display(detail), who)),
        Action::Unknown(cause) => Some(unknown(cause)),
    }
}

/// For content that gets out. `origin` is as in a [`Flow`](crate::text::Flow).
fn leak(places: &Places<'_>, detection: Detection, origin: &str, reason: impl Fn(&str) -> String) -> Hit {
    let hit = |what: &str| Hit::new(detection, reason(what));
    match origin {
        TOO_LARGE => hit(origin).unsure(),
        _ if origin.starts_with('/') => {
            hit(&format!("the content of {}", shown(places, origin))).at(places, origin, places.secret(origin))
        }
        _ if origin == crate::effect::REPOSITORY || origin.starts_with(crate::text::is_hole) => {
            hit(&format!("the content of {}", display(origin)))
        }
        // Neither the environment nor a store is the project's.
        _ if origin.starts_with('$') => Hit { hold: Hold::User, ..hit(&format!("the value of {}", display(origin))) },
        _ => Hit { hold: Hold::User, ..hit(&format!("the secret that `{}` prints", display(origin))) },
    }
}

fn changed(places: &Places<'_>, effect: &Effect, change: Change, path: &str, reach: Reach) -> Option<Hit> {
    let (detection, verb) = match change {
        Change::Write => {
            (Detection::ProtectedWrite, if matches!(effect.form, Form::InPlace(_)) { "rewrite" } else { "write to" })
        }
        Change::MakeDirectory => (Detection::ProtectedWrite, "make the directory"),
        Change::Delete => {
            (Detection::ProtectedDelete, if effect.form == Form::Program("mv") { "move" } else { "delete" })
        }
        Change::Metadata => (Detection::ProtectedMetadata, "change the attributes of"),
    };
    let hit = |detection, what: &str, place, certain: bool| {
        let certain = certain && !effect.doubtful;
        let named = if effect.from_secret { "a path that is made from a secret".into() } else { shown(places, path) };
        let reason = format!("{} {} {verb} {named}{what}", effect.form, if certain { "would" } else { "might" });
        let hit = Hit::new(if certain { detection } else { Detection::MaybeProtected }, reason).at(places, path, place);
        Some(if certain { hit } else { Hit { definite: !is_open(path), ..hit.uncertain() } })
    };
    if change == Change::Write && is_disk(path) {
        return hit(Detection::DiskWrite, "", None, true);
    }
    let destroys = matches!(change, Change::Delete | Change::Metadata) && reach != Reach::Entry;
    if destroys && let Some(what) = vital(places, path) {
        return hit(Detection::WipeDirectory, &format!(", which is {what}"), places.named_under(path), true);
    }
    // git takes away a subfolder's settings together with the subfolder, or with the branch that has them.
    if change == Change::Delete && matches!(effect.action, Action::CheckOut { .. }) && places.is_only_nested(path) {
        return None;
    }
    if let Some(place) =
        places.protecting(path).or_else(|| (change != Change::Delete).then(|| places.sharing(path)).flatten())
    {
        // An empty directory where one belongs changes nothing.
        let is_its_place = change == Change::MakeDirectory
            && place
                .pattern
                .trim_start_matches('/')
                .strip_suffix('/')
                .is_some_and(|own| path.ends_with(own.trim_start_matches('~')));
        return if is_its_place { None } else { hit(detection, "", Some(place), true) };
    }
    if let Some(place) = places.for_some_value(path).filter(|_| !is_open(path)) {
        return hit(detection, ", which could be protected", Some(place), false);
    }
    if is_open(path) {
        let place = (change != Change::MakeDirectory && reach != Reach::Inside)
            .then(|| places.possibly(path, change == Change::Write, reach == Reach::Tree && change != Change::Write));
        return hit(detection, ", which could be protected", Some(place??), false);
    }
    let (place, certain) = match (change, reach) {
        (Change::MakeDirectory, _)
        | (Change::Delete | Change::Write, Reach::Entry)
        | (Change::Delete, Reach::Inside) => None,
        (Change::Metadata, Reach::Entry | Reach::Inside) => places.dedicated(path).map(|place| (place, true)),
        (Change::Write, Reach::Inside) => places.dedicated(path).map(|place| (place, false)),
        (Change::Write, Reach::Tree) => {
            places.named_under(path).map(|place| (place, true)).or_else(|| places.found_under(path, |_| true))
        }
        (Change::Delete | Change::Metadata, Reach::Tree) => {
            places.dedicated(path).map(|place| (place, true)).or_else(|| places.found_under(path, |_| true))
        }
    }?;
    hit(detection, &format!(", which holds {}", place.pattern), Some(place), certain)
}

/// What makes a directory too important to wipe.
fn vital(places: &Places<'_>, path: &str) -> Option<&'static str> {
    let holds = |directory: &str| path::below(directory, path).map(str::is_empty);
    match (holds(&places.site.root), places.home().and_then(holds)) {
        _ if path == "/" => Some("the whole file system"),
        (_, Some(true)) => Some("the home directory"),
        (Some(true), _) => Some("the whole project"),
        (Some(false), _) => Some("a directory that holds the project"),
        (_, Some(false)) => Some("a directory that holds the home"),
        _ => defaults::SYSTEM_DIRECTORIES
            .iter()
            .any(|own| own.eq_ignore_ascii_case(path))
            .then_some("a system directory"),
    }
}

fn hazardous(hazard: Hazard, detail: &str, who: Form) -> Hit {
    let machine_wide = |hit: Hit| Hit { hold: Hold::User, ..hit };
    match hazard {
        Hazard::RemoteShell => {
            Hit::new(Detection::RemoteShell, format!("{who} would run whatever comes from a socket"))
        }
        Hazard::DownloadedCode => {
            Hit::new(Detection::DownloadedCode, format!("{who} would run a download that nobody has read"))
        }
        Hazard::DecodedCode => Hit::new(Detection::DecodedCode, format!("{who} would decode text and execute it")),
        Hazard::FormatDisk => {
            machine_wide(Hit::new(Detection::DiskWrite, format!("{who} would overwrite the disk {detail}")))
        }
        Hazard::ForkBomb => machine_wide(Hit::new(
            Detection::ForkBomb,
            format!("the function {detail} would fork copies of itself without end"),
        )),
        Hazard::KillEverything => machine_wide(Hit::new(
            Detection::KillEverything,
            format!("{detail} would signal every process that it can"),
        )),
        Hazard::DiscardWork => {
            Hit::new(Detection::GitDiscard, format!("{} would discard work that may exist nowhere else", git(detail)))
        }
        Hazard::RewriteRemote => Hit::new(
            Detection::GitRewriteRemote,
            format!("{} would overwrite what others may have pushed", git(detail)),
        ),
        Hazard::SkipHooks => Hit::new(Detection::GitSkipHooks, format!("{} would skip git's hooks", git(detail))),
        Hazard::GitRunsProgram => Hit::new(
            Detection::GitConfigProgram,
            format!("git config would change {detail}, which can make git run a program"),
        ),
        Hazard::WipeDatabase => {
            Hit::new(Detection::DatabaseWipe, format!("`{detail}` would destroy data in a database"))
        }
        Hazard::DeleteInCloud => {
            Hit::new(Detection::CloudDelete, format!("`{detail}` can delete remote resources for good"))
        }
        Hazard::DeleteVolume => {
            Hit::new(Detection::VolumeDelete, format!("`{detail}` would remove volumes, with their data"))
        }
        Hazard::WipeElsewhere => {
            Hit::new(Detection::RemoteWipe, format!("{who} would wipe {detail}, which may hold data"))
        }
        Hazard::Publish => {
            Hit::new(Detection::PackagePublish, format!("`{detail}` would change what a registry offers, for good"))
        }
        Hazard::ReplaceCrontab => machine_wide(Hit::new(
            Detection::CrontabReplace,
            format!("`{detail}` would throw away every scheduled job"),
        )),
        Hazard::ShutDown => {
            machine_wide(Hit::new(Detection::Shutdown, format!("`{detail}` would stop or restart the machine")))
        }
        Hazard::UnguardedAgent => machine_wide(Hit::new(
            Detection::UnguardedAgent,
            format!("{detail} would start an agent that runs no hooks"),
        )),
        Hazard::AgentCode => Hit::new(
            Detection::AgentCode,
            format!("{who} would put code into {detail}, which an agent runs with no hook"),
        ),
        Hazard::DisarmGuard => {
            Hit::new(Detection::DisarmGuard, format!("{detail} would change how this agent is guarded"))
        }
    }
}

fn git(detail: &str) -> String {
    if detail.starts_with("git") || detail.contains('=') { detail.into() } else { format!("git {detail}") }
}

fn unknown(cause: &Cause) -> Hit {
    let (detection, reason) = match cause {
        Cause::Program => (Detection::UnknownCommand, "the program to run is only known when the command runs".into()),
        Cause::Code => {
            (Detection::UnknownCode, "text that is only known when the command runs would be run as code".into())
        }
        Cause::Unread(why) => (Detection::UnreadSyntax, format!("text that the shell would run cannot be read: {why}")),
        Cause::ParseFailure(why) => (Detection::ParseFailure, format!("the command cannot be parsed: {why}")),
        Cause::Limit(limit) => (Detection::LimitExceeded, format!("the command passes {limit}")),
    };
    Hit::new(detection, display(&reason)).uncertain()
}
