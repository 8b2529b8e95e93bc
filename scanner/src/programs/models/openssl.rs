//! `openssl`.

use crate::process::{Detail, Process};
use crate::programs::common::network::raw_socket;
use crate::programs::common::streams::{print_or_write, read_all};
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, FRESH, Text, is_among};

const CONNECT: Flag = Flag::new("-connect= -host=");
const INPUT: Flag = Flag::new("-in=");

pub const ROWS: &[Row] = &[filter("openssl", "openssl enc -base64 -in notes.txt -out build/out")
    .takes_secrets()
    .operands(&[Role::Text])
    .options(&[
        ("-out=", Role::Write),
        ("-keyout= -writerand= -CAserial= -sess_out= -keylogfile= -msgfile=", Role::Log),
        ("-key= -inkey= -CAkey= -signkey= -kfile=", Role::Use),
        ("-noout -pubout", Role::Summarise),
    ])
    .flags(&[CONNECT, INPUT])
    .also("-subj= -k= -K= -pass= -passin= -passout= -days= -newkey= -config= -cert= -CA= -CAfile=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let verb = call.operands.first().map_or("", |verb| verb);
    if is_among(verb, "s_client s_server") {
        let address = call.value(CONNECT).or(call.operands.get(1)).cloned().unwrap_or_default();
        return raw_socket(process, &address, &[]);
    }
    let files: Vec<Text> = call.values(INPUT).cloned().collect();
    let input = read_all(process, &files, Detail::Flow);
    let shows_text = call.arguments.iter().any(|word| &**word == "-text");
    let summarises =
        is_among(verb, "rand dgst md5 sha1 sha256 sha512") || (call.has_role(Role::Summarise) && !shows_text);
    let output = if summarises { Text::new(format!("{FRESH}\n")) } else { input.with(ANY) };
    print_or_write(process, call.with_role(Role::Write), &output);
}
