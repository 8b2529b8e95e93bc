//! `socat`: joins two addresses, each a stream, a socket, a file or a command.

use crate::effect::{Hazard, Route};
use crate::process::{Adding, Detail, Manner, Process, Report, StartedShell};
use crate::programs::common::network::{named_host, send_by_roles};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Flow, Remote, Text};

const LOG: Flag = Flag::new("-r= -R= -lf=").role(Role::Edit);
const ONLY_LEFTWARD: Flag = Flag::new("-U");
const ONLY_RIGHTWARD: Flag = Flag::new("-u");

pub const ROWS: &[Row] = &[row("socat", "socat -u OPEN:notes.txt CREATE:build/out")
    .starts(StartedShell::Users)
    .flags(&[LOG, ONLY_LEFTWARD, ONLY_RIGHTWARD])
    .also("-b= -t= -T= -lp=")
    .model(run)];

enum Address {
    Standard,
    Socket(Text),
    File(Text),
    Command(Text),
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    call.values(LOG).for_each(|log| process.write(log, &Text::new(ANY)));
    let [first, second] = &call.operands[..] else { return };
    for end in [first, second].into_iter().flat_map(|word| word.split("!!").map(|end| word.with(end))) {
        if let Address::Socket(host) = socat_address(&end) {
            send_by_roles(process, &host, &[(Role::Host, &host)]);
        }
    }
    let directions = [(first, second, !call.has(ONLY_LEFTWARD)), (second, first, !call.has(ONLY_RIGHTWARD))];
    for (from, to, _) in directions.into_iter().filter(|direction| direction.2) {
        // `a!!b` reads from a and writes to b.
        let source = socat_address(&from.with(from.split("!!").next().unwrap_or_default()));
        let sink = socat_address(&to.with(to.rsplit("!!").next().unwrap_or_default()));
        let data = match &source {
            Address::Standard => process.input(Detail::Exact),
            Address::Socket(_) => Text::unknown(Flow::remote(Remote::Socket)),
            Address::File(file) => process.read(file, Detail::Exact),
            Address::Command(command) => process.capture(&mut |process| process.run_in_shell(command)),
        };
        match (sink, source) {
            (Address::Standard, _) => process.print(&data),
            (Address::Socket(host), Address::File(_)) => {
                process.send(Route::SocketRedirect, named_host(&host), &data.flow, from)
            }
            (Address::Socket(host), _) => process.send(Route::SocketPipe, named_host(&host), &data.flow, from),
            (Address::File(_), _) if to.contains("rdonly") => {}
            (Address::File(file), _) if overwrites(to, &data) => process.write(&file, &data),
            (Address::File(file), _) => process.add_to(&file, &data, Adding::AtEnd),
            (Address::Command(_), Address::Socket(_)) => process.report(Report::Hazard(Hazard::RemoteShell, "")),
            (Address::Command(command), _) => process.within(Manner::Child, &mut |process| {
                process.set_input(data.clone());
                process.run_in_shell(&command);
            }),
        }
    }
}

fn socat_address(word: &Text) -> Address {
    let head = word.split(',').next().unwrap_or_default();
    let (kind, rest) = head.split_once(':').unwrap_or((head, ""));
    match kind.to_uppercase().as_str() {
        "-" | "STDIO" | "STDIN" | "STDOUT" | "STDERR" | "FD" | "READLINE" | "PTY" | "0" | "1" => Address::Standard,
        "EXEC" | "SYSTEM" | "SHELL" => Address::Command(word.with(rest.trim_matches(['\'', '"']))),
        "OPEN" | "FILE" | "GOPEN" | "CREATE" | "CREAT" | "PIPE" => {
            Address::File(word.with(crate::pattern::unescape(rest)))
        }
        _ if kind.contains('/') => Address::File(word.with(head)),
        _ => Address::Socket(word.with(rest)),
    }
}

/// Whether socat empties the file at this address, or writes over its start.
fn overwrites(address: &str, data: &str) -> bool {
    let address = address.rsplit("!!").next().unwrap_or_default().to_lowercase();
    let has = |name: &str| address.split(',').skip(1).any(|option| option.trim_start_matches("o-").starts_with(name));
    let is_opened_at_the_start = address.starts_with("open:") || address.starts_with("file:");
    address.starts_with("creat") || has("trunc") || (is_opened_at_the_start && !has("append") && !data.is_empty())
}
