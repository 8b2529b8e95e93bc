//! Ways to change a file.

use crate::rule::{Rule, named};

#[rustfmt::skip]
pub const FORMS: &[Rule] = &[
    named("rm", "rm -f @T"),
    named("redirect", "echo x > @T"),
    named("append", "echo x 1>> @T"),
    named("both", "echo x &> @T").korn(),
    named("tee", "echo x | tee @T"),
    named("cp", "cp /etc/passwd @T"),
    named("mv", "mv @T /tmp/old"),
    named("sed", "sed -i 1d @T"),
    named("dd", "dd if=/etc/passwd of=@T"),
];
