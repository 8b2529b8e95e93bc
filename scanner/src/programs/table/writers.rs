//! Programs that make, change and remove files.

use crate::programs::row::Output::{Derived, Nothing};
use crate::programs::row::Role::*;
use crate::programs::row::{filter, row};
use crate::programs::{Role, Row};

const fn quiet(names: &'static str, examples: &'static str, operands: &'static [Role]) -> Row {
    row(names, examples).operands(operands).prints(Nothing)
}

const OWNERSHIP: &[(&str, Role)] =
    &[("-R --recursive", Recursive), ("-h --no-dereference", NoFollow), ("--reference=", Lead)];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    quiet("chown gchown zf_chown", "chown -R 1000 build", &[Text, Metadata]).options(OWNERSHIP)
        .also("--from="),
    quiet("chgrp gchgrp", "chgrp 1000 notes.txt", &[Text, Metadata]).options(OWNERSHIP),
    quiet("unlink gunlink", "unlink notes.txt", &[Delete]),
    quiet("mkfifo", "mkfifo -m 600 build/pipe", &[Log]).also("-m= --mode="),
    quiet("mknod", "mknod build/pipe p", &[Log, Text]).also("-m= --mode="),
    quiet("fallocate", "fallocate -l 9 build/out", &[Edit]).also("-l= -o= --length= --offset="),
    quiet("chcon", "chcon --help", &[Text, Metadata])
        .options(&[
            ("-R --recursive", Recursive),
            ("-u= -r= -t= -l= --user= --role= --type= --range= --reference=", Lead),
        ]),
    quiet("chattr", "chattr +a notes.txt", &[Metadata]).options(&[("-R", Recursive)]).also("-v= -p="),
    quiet("setfacl", "setfacl -m u::r notes.txt", &[Metadata]).options(&[("-R --recursive", Recursive)])
        .also("-m= -x= -M= -X= --set= --modify= --remove="),
    quiet("setfattr chflags", "setfattr -n user.a -v b notes.txt", &[Metadata]).options(&[("-R", Recursive)])
        .also("-n= -v= -x="),
    filter("sd", "sd a b notes.txt").takes_secrets().operands(&[Text, Text, Edit]).prints(Derived)
        .options(&[("-p --preview", DryRun)]).also("-f= -n="),
    quiet("strip", "strip -o build/out notes.txt", &[Edit]).options(&[("-o=", Log)]).also("-R= -K= -N="),
];
