//! `curl`: what it sends, and where the answer goes.

use percent_encoding::percent_decode;

use crate::effect::is_loopback;
use crate::path;
use crate::process::{Detail, Process};
use crate::programs::common::landing::inside;
use crate::programs::common::network::{download, host_of, instructions, remote_name, roles_of, send_by_roles};
use crate::programs::common::streams::{print_or_write, read_all};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::spelling::{self, Spelled};
use crate::text::{ANY, Text, is_known};

const CONFIG: Flag = Flag::new("-K= --config=").role(Role::Use);
const HEADER: Flag = Flag::new("-H= --header=");
const REROUTE: Flag = Flag::new("-x= --proxy= --resolve= --connect-to=");
const VERBOSE: Flag = Flag::new("-v --verbose");
const LOGIN: Flag = Flag::new("-u= --user= --oauth2-bearer= -b= --cookie=");
const OUTPUT: Flag = Flag::new("-o= --output=");
const REMOTE_NAME: Flag = Flag::new("-O --remote-name --remote-name-all");
const OUTPUT_DIR: Flag = Flag::new("--output-dir=");

pub const ROWS: &[Row] =
    &[row("curl", "curl -s -o build/out file:///w/project/notes.txt\ncd build; curl -sO file:///w/project/notes.txt")
        .options(&[
            (
                "-d= --data= --data-ascii= --data-binary= --data-urlencode= --json= -F= --form= \
              --url-query=",
                Role::Payload,
            ),
            ("--data-raw= --form-string=", Role::Message),
            ("-T= --upload-file=", Role::Upload),
            ("--url=", Role::Host),
            (
                "-c= -D= --cookie-jar= --dump-header= --trace= --trace-ascii= --stderr= --libcurl= \
              --etag-save= --hsts= --alt-svc=",
                Role::Log,
            ),
            ("-E= --cert= --key= --cacert= --netrc --netrc-file=", Role::Use),
        ])
        .flags(&[CONFIG, HEADER, REROUTE, VERBOSE, LOGIN, OUTPUT, REMOTE_NAME, OUTPUT_DIR])
        .also(
            "-J -A= -e= -U= -X= -m= -r= -w= -C= -y= -Y= -z= -Q= --head --user-agent= --referer= --request= \
               --max-time= --connect-timeout= --retry= --retry-delay= --range= --write-out= --unix-socket= \
               --proto= --limit-rate= --max-redirs= --noproxy= --interface=",
        )
        .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let files: Vec<Text> = call.values(CONFIG).cloned().collect();
    let settings = instructions(process, &files);
    let configured = configured_options(&settings);
    if !configured.is_empty() {
        let urls = call.operands.iter().filter(|_| !configured.iter().any(|word| &**word == "--url"));
        process.run(&call.arguments[..1].iter().chain(&configured).chain(urls).cloned().collect::<Vec<_>>());
    }
    let mut all = roles_of(call);
    all.extend(call.values(HEADER).filter(|header| header.starts_with('@')).map(|header| (Role::Payload, header)));
    let urls: Vec<&Text> = all.iter().filter(|(role, _)| *role == Role::Host).map(|(_, url)| *url).collect();
    let mut answer = Text::default();
    for url in &urls {
        let Some(file) = local_file(url) else {
            // With these, the address no longer says where the request goes.
            let is_rerouted = is_loopback(host_of(url)) && call.has(REROUTE);
            send_by_roles(process, &if is_rerouted { url.with(ANY) } else { (*url).clone() }, &all);
            answer.push(&download());
            continue;
        };
        for source in call.with_role(Role::Upload) {
            let content = read_all(process, std::slice::from_ref(source), Detail::Exact);
            process.write(&if file.ends_with('/') { inside(&file, source) } else { file.clone() }, &content);
        }
        answer.push(&process.read(&file, Detail::Exact));
    }
    if call.has(VERBOSE) {
        // It then prints the request's headers.
        call.values([HEADER, LOGIN]).for_each(|header| {
            if header.flow.exposes().is_some() {
                process.print_error(header);
            }
        });
    }
    let mut outputs: Vec<Text> = call.values(OUTPUT).cloned().collect();
    outputs.extend(urls.iter().filter(|_| call.has(REMOTE_NAME)).map(|url| remote_name(url)));
    if let Some(directory) = call.value(OUTPUT_DIR) {
        outputs.iter_mut().for_each(|output| output.value = path::join(directory, output));
    }
    print_or_write(process, outputs.iter(), &answer);
}

/// The path in a `file:` address.
fn local_file(url: &Text) -> Option<Text> {
    let rest =
        url.get(.."file:".len()).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).map(|own| &url[own.len()..])?;
    let rest = ["//localhost", "//127.0.0.1", "//"].iter().find_map(|host| rest.strip_prefix(host)).unwrap_or(rest);
    let file = rest.split(['?', '#']).next().unwrap_or_default();
    Some(url.with(match is_known(file) {
        true => Spelled::of(Vec::from_iter(percent_decode(&spelling::bytes(file)))).into(),
        false => file.to_owned(),
    }))
}

/// The options in a file of curl's.
fn configured_options(settings: &Text) -> Vec<Text> {
    let lines = settings.lines().filter(|line| !line.starts_with(ANY));
    let options = lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).flat_map(|line| {
        let (name, value) = line.split_once(['=', ':', ' ']).unwrap_or((line, ""));
        let value = value.trim_start_matches(['=', ':', ' ']).trim_matches('"');
        let name = if name.starts_with('-') { name.into() } else { format!("--{name}") };
        [name, value.into()].into_iter().filter(|word| !word.is_empty())
    });
    options.map(|word| settings.with(word)).collect()
}
