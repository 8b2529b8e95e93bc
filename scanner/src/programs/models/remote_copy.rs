//! rsync and scp, where either side may be another machine.

use super::archives::is_excluded;
use super::copy::{inside, names_directory};
use super::network::{named_host, ssh_options};
use crate::effect::{Change, Reach, Route};
use crate::evaluate::{Copying, Follow, Kind, Shell};
use crate::path;
use crate::programs::row::Role;
use crate::programs::{Call, roles};
use crate::text::{Flow, Remote, Text};

fn is_remote(operand: &str) -> bool {
    operand.split_once(':').is_some_and(|(host, _)| !host.is_empty() && !host.contains('/'))
}

pub fn rsync(shell: &mut Shell<'_>, call: &Call<'_>) {
    ssh_options(shell, call);
    let [listed @ .., target] = &call.operands[..] else { return };
    if call.operands.iter().any(|operand| is_remote(operand)) {
        call.values("-e --rsh")
            .filter(|command| !command.starts_with("ssh"))
            .for_each(|command| shell.run_in_shell(command));
    }
    let excluded: Vec<&Text> = call.values("--exclude").filter(|_| !call.has("--include")).collect();
    let mut sources = listed.to_vec();
    if let (Some(list), [base]) = (call.value("--files-from"), listed) {
        let names = roles::read_all(shell, std::slice::from_ref(list), true, false);
        sources = names.lines().map(|name| names.with(path::join(base, &format!("./{name}")))).collect();
    }
    for source in &sources {
        if is_remote(target) {
            let flow = match call.has_role(Role::Recursive) {
                _ if is_remote(source) => Flow::default(),
                true => shell.read_tree_except(source, |relative| is_excluded(&excluded, relative)),
                false => shell.read(source, false).flow,
            };
            shell.send(
                Route::Client,
                named_host(target),
                &Flow { secret: flow.secret.or(target.flow.secret.clone()), ..flow },
                source,
            );
        } else {
            receive(shell, call, source, target, &excluded);
        }
        if call.has("--remove-source-files") && !is_remote(source) {
            shell.delete(source, Reach::Tree);
        }
    }
}

fn receive(shell: &mut Shell<'_>, call: &Call<'_>, source: &Text, target: &Text, excluded: &[&Text]) {
    let name = source.with(source.split_once(':').filter(|_| is_remote(source)).map_or(&**source, |(_, file)| file));
    let is_tree = call.has_role(Role::Recursive) && (is_remote(source) || shell.is_directory(source));
    let by_name = (is_tree && call.row.name() == "rsync")
        || call.operands.len() > 2
        || names_directory(shell, target, Follow::All);
    let landing = match () {
        () if call.has("-R --relative --files-from") => {
            target.with(path::join(target, name.rsplit("/./").next().unwrap_or_default().trim_start_matches('/')))
        }
        () if name.ends_with('/') && call.row.name() == "rsync" => target.clone(),
        () if by_name => inside(target, &name),
        () => target.clone(),
    };
    if is_remote(source) {
        shell.write(&landing, &Text::unknown(Flow::remote(Remote::Download)));
        if is_tree {
            shell.change(Change::Write, &landing, Follow::All, Reach::Inside);
        }
    } else if is_tree && !excluded.is_empty() {
        let top = shell.resolve(source, Follow::All);
        shell.make_directory(&landing);
        shell.walk(&top, Follow::Parents, |shell, relative, real, kind| {
            let wanted = !is_excluded(excluded, relative);
            match kind {
                Kind::Directory if wanted => shell.make_directory(&landing.with(path::join(&landing, relative))),
                _ if wanted => {
                    shell.copy(&source.with(real), &landing.with(path::join(&landing, relative)), Copying::Entry)
                }
                _ => {}
            }
            wanted
        });
    } else {
        shell.copy(source, &landing, if is_tree { Copying::Tree } else { Copying::Content });
    }
    if is_tree && call.options.iter().any(|given| given.name.starts_with("--del")) {
        let top = shell.resolve(&landing, Follow::All);
        let complete = shell.walk(&top, Follow::Parents, |shell, relative, real, _| {
            let spared = is_excluded(excluded, relative) && !call.has("--delete-excluded");
            let kept = relative.is_empty() || (!is_remote(source) && shell.exists(&path::join(source, relative)));
            if !kept && !spared {
                shell.delete(&landing.with(real), Reach::Tree);
            }
            kept && !spared
        });
        if !complete {
            shell.delete(&landing.with(path::join(&landing, &crate::text::ANY.to_string())), Reach::Tree);
        }
    }
}
