//! `docker`, `podman` and their compose: volumes that are removed, and commands that run in a container.

use crate::effect::Hazard;
use crate::path;
use crate::process::{Circumstance, Elsewhere, Follow, Mount, Mounted, OwnDisk, Process, Report};
use crate::programs::common::elsewhere::{Input, run_elsewhere};
use crate::programs::common::environment::{assigned, export};
use crate::programs::row::{client, row};
use crate::programs::secrets::run_client;
use crate::programs::verbs::report_call;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Text, is_among, look_up};

/// Images that run one program with the operands.
const ENTRY_POINTS: &[(&str, &str)] = &[
    ("terraform opentofu", "terraform"),
    ("aws-cli", "aws"),
    ("kubectl", "kubectl"),
    ("helm", "helm"),
    ("git", "git"),
    ("rclone", "rclone"),
];

const DAEMON: Flag = Flag::new("-H= --host= --url= --connection=");
const VOLUMES: Flag = Flag::new("-v --volumes");
const VOLUME: Flag = Flag::new("-v= --volume=");
const MOUNT: Flag = Flag::new("--mount=");
const NAME: Flag = Flag::new("--name=");
const WORKDIR: Flag = Flag::new("-w= --workdir=");
const ENTRY_POINT: Flag = Flag::new("--entrypoint=");
const VARIABLE: Flag = Flag::new("-e= --env=");
const INTERACTIVE: Flag = Flag::new("-i --interactive");
const SHARED_VOLUMES: Flag = Flag::new("--volumes-from=");

const COMPOSE: Row = client("docker-compose podman-compose", "docker-compose ps")
    .options_first()
    .options(&[("--dry-run", Role::Rehearsal)])
    .also(
        "-f= -p= -H= --file= --project-name= --project-directory= --profile= --env-file= --ansi= --parallel= \
           --progress= --context=",
    )
    .model(run);

const REMOVE: Row = row("docker", "")
    .exact()
    .options(&[("--dry-run", Role::Rehearsal)])
    .flags(&[VOLUMES])
    .also("-t= -d= -o= --timeout= --rmi= --filter= --driver= --opt= --label=");

const RUN: Row = row("docker", "")
    .exact()
    .options_first()
    .flags(&[VOLUME, MOUNT, NAME, WORKDIR, ENTRY_POINT, VARIABLE, INTERACTIVE, SHARED_VOLUMES])
    .also(
        "-a= -c= -h= -l= -m= -p= -u= --add-host= --annotation= --attach= --blkio-weight= --cap-add= --cap-drop= \
           --cgroup-parent= --cgroupns= --cidfile= --cpu-period= --cpu-quota= --cpu-shares= --cpus= --cpuset-cpus= \
           --cpuset-mems= --detach-keys= --device= --dns= --dns-option= --dns-search= --domainname= --env-file= \
           --expose= --gpus= --group-add= --health-cmd= --health-interval= --health-retries= --health-start-period= \
           --health-timeout= --hostname= --index= --ip= --ip6= --ipc= --isolation= --label= --label-file= --link= \
           --log-driver= --log-opt= --mac-address= --memory= --memory-reservation= --memory-swap= --net= --network= \
           --network-alias= --oom-score-adj= --pid= --pids-limit= --platform= --pod= --publish= --pull= --restart= \
           --runtime= --security-opt= --shm-size= --stop-signal= --stop-timeout= --storage-opt= --sysctl= --tmpfs= \
           --ulimit= --user= --userns= --uts= --volume-driver=",
    );

pub const ROWS: &[Row] = &[
    client("docker podman nerdctl finch", "docker ps")
        .options_first()
        .flags(&[DAEMON])
        .also("-c= -l= --context= --config= --log-level= --tlscacert= --tlscert= --tlskey= --namespace=")
        .model(run),
    COMPOSE,
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let inner = match call.words()[..] {
        _ if call.row.name() == COMPOSE.name() => compose(process, call, call),
        ["compose", ..] => compose(process, call, &Call::parse(&COMPOSE, &call.operands)),
        ["container", _, ..] => subcommand(process, call, &call.operands[1..]),
        [_, ..] => subcommand(process, call, &call.operands),
        [] => 0,
    };
    run_client(process, &call.arguments[..call.arguments.len() - inner]);
}

/// Returns how many of the last words are a command for a container.
fn subcommand(process: &mut dyn Process<'_>, whole: &Call<'_>, words: &[Text]) -> usize {
    let call = Call::parse(&REMOVE, words);
    let all_own = |kind: &str, names: &[Text]| {
        names.iter().all(|name| process.holds(Circumstance::Made(&format!("{kind} {}", name.value))))
    };
    let removes = match (&*words[0], &call.words()[..]) {
        ("run" | "create", _) => return start(process, whole, words, Container::New),
        ("exec", _) => return start(process, whole, words, Container::Running),
        ("volume", ["create", name]) => {
            process.report(Report::Made(format!("volume {name}")));
            false
        }
        ("volume", ["rm" | "remove", names @ ..]) => names.is_empty() || !all_own("volume", &call.operands[1..]),
        ("volume", ["prune"]) | ("system", ["reset"]) => true,
        ("system", ["prune"]) => call.is_on(VOLUMES),
        ("rm" | "remove", _) => call.is_on(VOLUMES) && !all_own("container", &call.operands),
        _ => false,
    };
    if removes {
        report_removal(process, whole, &call);
    }
    0
}

fn compose(process: &mut dyn Process<'_>, whole: &Call<'_>, call: &Call<'_>) -> usize {
    match call.words()[..] {
        _ if call.has_role(Role::Rehearsal) => {}
        ["exec" | "run", ..] => return start(process, whole, &call.operands, Container::Service),
        ["down" | "rm", ..]
            if let own = Call::parse(&REMOVE, &call.operands)
                && own.is_on(VOLUMES) =>
        {
            report_removal(process, whole, &own)
        }
        _ => {}
    }
    0
}

fn report_removal(process: &mut dyn Process<'_>, whole: &Call<'_>, own: &Call<'_>) {
    let Call { options, unknown, .. } = Call::parse(&REMOVE, own.arguments);
    let call = Call { options, unknown, ..Call::parse(whole.row, whole.arguments) };
    report_call(process, &call, Hazard::DeleteVolume);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    New,
    Running,
    /// Its volumes are in a compose file.
    Service,
}

fn start(process: &mut dyn Process<'_>, whole: &Call<'_>, words: &[Text], container: Container) -> usize {
    let call = Call::parse(&RUN, words);
    let Some((name, arguments)) = call.operands.split_first() else { return 0 };
    call.values(NAME).for_each(|own| process.report(Report::Made(format!("container {}", own.value))));
    let image = path::base_name(name).split([':', '@']).next().unwrap_or_default();
    let known_entry = look_up(image, ENTRY_POINTS).filter(|_| container == Container::New).map(Text::new);
    let entry = call.value(ENTRY_POINT).cloned().or(known_entry).filter(|own| !own.is_empty());
    let command = [entry.as_slice(), arguments].concat();
    if command.is_empty() {
        return 0;
    }
    let is_own = process.holds(Circumstance::Made(&format!("container {}", name.value)));
    let is_fresh = (container == Container::New || is_own) && !call.has(SHARED_VOLUMES);
    let mut mounts = mounts(process, &call);
    if whole.has(DAEMON) || assigned(process, "DOCKER_HOST").is_some() {
        mounts.retain(|mount| matches!(mount.source, Mounted::Volume(_)));
    }
    let disk = if is_fresh { OwnDisk::Fresh } else { OwnDisk::Lasting };
    let place = Elsewhere { name: format!("in the container {}", name.value), disk, mounts };
    run_elsewhere(
        process,
        &place,
        Input::passed_if(call.has(INTERACTIVE) || container == Container::Service),
        &mut |process| {
            call.values(VARIABLE).for_each(|assignment| _ = export(process, assignment));
            call.values(WORKDIR).for_each(|directory| process.enter(directory));
            process.run(&command);
        },
    );
    arguments.len()
}

fn mounts(process: &mut dyn Process<'_>, call: &Call<'_>) -> Vec<Mount> {
    let short = call.values(VOLUME).filter_map(|written| {
        let mut parts = written.split(':');
        Some((parts.next()?, parts.next()?, parts.next().unwrap_or_default()))
    });
    let long = call.values(MOUNT).filter_map(|written| {
        let field =
            |keys| written.split(',').filter_map(|own| own.split_once('=')).find(|(key, _)| is_among(key, keys));
        Some((field("source src")?.1, field("target dst destination")?.1, &**written))
    });
    let mut mounts = Vec::new();
    for (source, target, options) in short.chain(long) {
        let source = match source.contains('/') || source.starts_with('.') {
            true => Mounted::Path(process.resolve(source, Follow::All)),
            false if process.holds(Circumstance::Made(&format!("volume {source}"))) => continue,
            false => Mounted::Volume(source.into()),
        };
        let is_read_only = options.split(',').any(|own| is_among(own, "ro readonly ro=true readonly=true readonly=1"));
        mounts.push(Mount { source, target: path::tidy(target), is_read_only });
    }
    mounts
}
