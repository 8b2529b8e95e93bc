//! Where BSD's tools and Apple's file systems differ from Linux's.

use shellsieve_scanner::{Decision, Layer, System};

use super::LivedIn;

#[test]
fn each_system_gets_its_own_reading() {
    let world = LivedIn::after("put lib/template/.claude/settings.json new");
    let settings = world.home.join("work/app/.claude/settings.json");
    let through_the_volume = format!("rm /System/Volumes/Data{}", settings.display());
    // Each with whether it passes on Linux, and on macOS.
    let rows = [
        ("cp -R lib/template/ .", true, false),
        ("cp -R lib/template docs", true, true),
        ("gcp -R lib/template/ .", true, true),
        ("sed -l -i '' s/a/b/ .claude/settings.json", true, false),
        ("sed -i '' s/a/b/ .claude/settings.json", false, false),
        ("script -q -t 0 /dev/null rm .claude/settings.json", true, false),
        ("find -Ed .claude -regex '.*\\.(json|md)' -delete", false, false),
        ("find -x -f .claude -delete", false, false),
        ("find -dx dist -delete", true, true),
        ("echo x > cafe\u{301}.txt", true, false),
        (&through_the_volume, true, false),
    ];
    for (command, on_linux, on_macos) in rows {
        let passes = |system| {
            let policy = crate::layered(&[(Layer::User, "protected: [caf\u{e9}.txt]")]);
            world.scanner().with_policy(policy).with_system(system).scan(command).verdict == Decision::Allow
        };
        assert_eq!((passes(System::Linux), passes(System::MacOs)), (on_linux, on_macos), "{command}");
    }
}
