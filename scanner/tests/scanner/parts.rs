//! The rows of programs, taken apart.

use shellsieve_scanner::Decision::{Allow, Block};
use shellsieve_scanner::catalogue::{self, Part};

use crate::Scratch;

fn part(shown: &str) -> Option<Part> {
    catalogue::parts().find(|part| part.to_string() == shown)
}

#[test]
fn a_dropped_part_changes_only_the_verdicts_that_rest_on_it() {
    let rows = [
        ("sort -o", "sort -o.claude/settings.json notes.txt", "sort --output=.claude/settings.json notes.txt"),
        ("rsync --log-file", "rsync --log-file=.claude/settings.json a b", "rsync a .claude/settings.json"),
        ("uniq, operand 2", "uniq notes.txt .claude/settings.json", "uniq notes.txt > .claude/settings.json"),
    ];
    let scratch = Scratch::new();
    for (shown, resting, other) in rows {
        let without = scratch.scanner().with_policy(part(shown).unwrap().dropped());
        let verdicts = [scratch.scanner().scan(resting), without.scan(resting), without.scan(other)];
        assert_eq!(verdicts.map(|own| own.verdict), [Block, Allow, Block], "{shown}");
    }
}

#[test]
fn a_part_has_an_effect_only_where_its_role_is_one() {
    let rows = [
        ("sort -o", Some(true)),
        ("xz -H", Some(true)),
        ("cut -d", Some(false)),
        ("sort --random-source", Some(false)),
        ("md5sum, operand 1", Some(false)),
        // These are plain text, a model's own, and an abbreviation.
        ("chown, operand 1", None),
        ("truncate, operand 1", None),
        ("rsync --del", None),
    ];
    for (shown, expected) in rows {
        assert_eq!(part(shown).map(Part::has_an_effect), expected, "{shown}");
    }
    let (option, operand) = (part("sort --output").unwrap(), part("uniq, operand 2").unwrap());
    assert_eq!((option.option(), operand.option()), (Some("--output"), None));
    assert_eq!(Vec::from_iter(option.names()), ["sort", "gsort"]);
}
