//! Programs that talk to other machines.

use crate::programs::Row;
use crate::programs::row::Output::Download;
use crate::programs::row::Role::*;
use crate::programs::row::row;

const fn lookup(names: &'static str, examples: &'static str) -> Row {
    row(names, examples).operands(&[Host]).prints(Download)
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    lookup("ping ping6", "ping -c 1 sink.invalid").options(&[("-p=", Payload)]).also("-c= -i= -I= -s= -t= -w= -W="),
    lookup("dig drill", "dig +time=1 +tries=1 sink.invalid").options(&[("-f=", Upload), ("-q=", Host)])
        .also("-p= -t= -c= -b="),
    lookup("nslookup host", "host -W 1 sink.invalid").also("-t= -W= -c="),
    lookup("getent", "getent hosts sink.invalid"),
    lookup("traceroute tracepath mtr", "traceroute -m 1 sink.invalid").also("-m= -p= -w="),
    lookup("whois finger", "whois sink.invalid").also("-h= -p="),
    lookup("aria2c axel", "aria2c -o build/out http://sink.invalid/a")
        .options(&[("-o= --out=", Write), ("-d= --dir=", Enter)]).also("-x= -s= -n="),
    lookup("lynx w3m links elinks", "lynx -dump http://sink.invalid/"),
    row("ssh-add ssh-copy-id ssh-keyscan", "ssh-add -l"),
];
