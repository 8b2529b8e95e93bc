//! Changes of mode, which matter only where they reach a protected path.

use shellsieve_scanner::Decision::{Allow, Ask, Block};

use crate::{Scratch, assert_decisions};

#[test]
fn a_mode_counts_by_what_it_takes_from_whom() {
    let rows = [
        (Block, "chmod -R a-w ."),
        (Block, "chmod -R u-g .claude"),
        (Block, "chmod -R 600 ."),
        (Allow, "chmod -R go-w src build"),
        (Allow, "chmod -R u+w build"),
        (Allow, "chmod 755 ''"),
        (Ask, "gh release download v1 -O .claude/settings.json"),
        (
            Ask,
            r#"python3 -c 'import os; [os.remove(f) for f in a(os.path.expanduser("~") + "/" + b)]; os.remove("/" + c)' .claude"#,
        ),
        (Ask, r#"python3 -c 'open(a, "w"); b = ".claude/settings.json"; )'"#),
        (Allow, r#"python3 -c 'import shutil; shutil.copy(a, "build/b"); print(".claude/settings.json")'"#),
        (Ask, r#"python3 -c 'import shutil; shutil.move(a, "build/b"); print(".claude/settings.json")'"#),
    ];
    assert_decisions(&Scratch::new().scanner(), &rows);
}
