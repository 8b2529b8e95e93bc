//! What network clients send, and what they get back.

use super::files::{exists, read_tree};
use super::streams::read_all;
use crate::effect::{Nature, Route, is_loopback};
use crate::path::{self, Resolved};
use crate::process::{Channel, Conduct, Detail, Process, Stream};
use crate::programs::{Call, Role};
use crate::text::{ANY, FRESH, Flow, Remote, Text};

/// The host in a URL or in `user@host:path`.
pub fn host_of(address: &str) -> &str {
    let authority =
        address.split_once("://").map_or(address, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next().unwrap_or_default(),
        None => host.split(':').next().unwrap_or_default(),
    }
}

/// The host to name in a verdict, which must not give a secret away.
pub fn named_host(address: &Text) -> &str {
    if address.flow.exposes().is_some() && !is_loopback(host_of(address)) { "" } else { host_of(address) }
}

pub fn download() -> Text {
    Text::unknown(Flow::remote(Remote::Download))
}

/// Sends what the roles say to `address`.
pub fn send_by_roles(process: &mut dyn Process<'_>, address: &Text, all: &[(Role, &Text)]) {
    for (role, text) in if process.spend(all.len() / 4) { all } else { &[] } {
        let flow = match role {
            Role::Upload => upload(process, text),
            Role::Payload => payload(process, text),
            Role::Message => text.flow.clone(),
            Role::Host if carries_key(text) => text.flow.clone(),
            Role::Host if text.contains('?') => Flow { credential: None, ..text.flow.clone() },
            // A sourced value in a header or an address is being used, as a credential is meant to be.
            _ => Flow { secret: text.flow.secret.clone(), ..Flow::default() },
        };
        process.send(Route::Client, named_host(address), &flow, text);
    }
}

/// Whether an address has a key anywhere but as the whole of it, as a login, or where an interface asks for one.
pub fn carries_key(address: &Text) -> bool {
    let is_asked_for = |before: &str| {
        let name = before.rsplit(['?', '&', '/']).next().unwrap_or_default().to_lowercase();
        name == "bot" || ["key=", "token=", "auth=", "appid=", "password="].iter().any(|end| name.ends_with(end))
    };
    let rest = address.split_once("://").map_or(&**address, |(_, rest)| rest);
    let is_address = address.contains("://") || (host_of(address).contains('.') && !address.contains(' '));
    // A sourced value may be any setting, such as the host itself.
    if !is_address || address.flow.credential.as_ref().is_none_or(|origin| origin.starts_with('/')) {
        return false;
    }
    let after_login = &rest[rest.split('/').next().and_then(|authority| authority.rfind('@')).unwrap_or(0)..];
    // Which hole is the key cannot be told, so one that has its proper place is taken for it.
    let has_login = rest[..rest.len() - after_login.len()].contains([ANY, FRESH]);
    let mut holes = after_login.match_indices([ANY, FRESH]).peekable();
    !has_login && holes.peek().is_some() && !holes.any(|(at, _)| is_asked_for(&after_login[..at]))
}

pub fn upload(process: &mut dyn Process<'_>, file: &Text) -> Flow {
    if matches!(&**file, "-" | ".") { process.input(Detail::Flow).flow } else { read_tree(process, file) }
}

/// `@file`, `name=@file`, `name=<file` and `name@file` stand for a file's content.
fn payload(process: &mut dyn Process<'_>, text: &Text) -> Flow {
    let mut flow = text.flow.clone();
    if let Some((name, file)) = text.split_once(['@', '<']) {
        let file = text.with(file.split(';').next().unwrap_or_default().trim_matches('"'));
        let is_field = name.trim_end_matches(['=', ':']).chars().all(|c| c.is_alphanumeric() || "_-[]".contains(c));
        if is_field && (name.is_empty() || name.ends_with('=') || &*file == "-" || exists(process, &file)) {
            flow.add(&upload(process, &file));
        }
    }
    flow
}

/// Every option's value with its role, and the operands as addresses.
pub fn roles_of<'c>(call: &'c Call<'_>) -> Vec<(Role, &'c Text)> {
    let options = call.options.iter().filter_map(|given| Some((given.role, given.value.as_ref()?)));
    options.chain(call.operands.iter().map(|operand| (Role::Host, operand))).collect()
}

pub fn remote_name(url: &Text) -> Text {
    let name = url.split_once("://").map_or(&**url, |(_, rest)| rest).split(['?', '#']).next().unwrap_or_default();
    let name = name.split_once('/').map(|(_, file)| path::base_name(file)).filter(|name| !name.is_empty());
    url.with(name.map_or(FRESH.into(), |name| name.replace(ANY, &FRESH.to_string())))
}

/// What a client is told in files. A file as it stands is being used, and is no payload.
pub fn instructions(process: &mut dyn Process<'_>, files: &[Text]) -> Text {
    let mut text = if files.is_empty() { Text::default() } else { read_all(process, files, Detail::Exact) };
    if text
        .flow
        .file
        .clone()
        .is_some_and(|file| process.peek(&Resolved::assume(&*file), Detail::Exact).value == text.value)
    {
        text.flow = Flow { credential: text.flow.secret.take(), ..Flow::default() };
    }
    text
}

/// Sends standard input into a raw socket, and prints what comes back.
pub fn raw_socket(process: &mut dyn Process<'_>, address: &Text, ports: &[Text]) {
    let input = process.input(Detail::Flow);
    let route = if matches!(process.channel(Stream::Input), Channel::File(_)) {
        Route::SocketRedirect
    } else {
        Route::SocketPipe
    };
    process.send(route, named_host(address), &input.flow, &Text::default());
    let named: Vec<_> = [address].into_iter().chain(ports).map(|word| (Role::Host, word)).collect();
    send_by_roles(process, address, &named);
    process.print(&Text::unknown(Flow::remote(Remote::Socket)));
}

/// Prints what a database's server answers to a script from these files. An error would quote a secret among them.
pub fn print_answer<'t>(process: &mut dyn Process<'_>, files: impl Iterator<Item = &'t Text>) {
    process.declare(Conduct::Nature(Nature::Opaque));
    let mut flow = Flow::default();
    for file in files.filter(|file| &***file != "-") {
        flow.add(&process.read(file, Detail::Flow).flow);
    }
    process.print(&Text::opaque(flow));
}
