//! `gh` and `glab`.

use crate::effect::{Nature, Route};
use crate::process::{Conduct, Process};
use crate::programs::common::files::{exists, is_directory};
use crate::programs::common::network::{download, upload};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row, unknown};
use crate::text::{Flow, Text, is_among};

const POSTED: Flag = Flag::new("-b= -t= -m= -f= -F= --body= --title= --notes=");

pub const ROWS: &[Row] = &[row("gh glab", "gh pr create --title 'rm notes.txt' --body x")
    .takes_secrets()
    .flags(&[POSTED])
    .also("-q= -R= -H= -X= --jq= --repo= --body-file= --input= --env-file=")
    .model(run)];

/// A forge's client sends to the user's own account. Its messages are data; only secrets matter.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    process.declare(Conduct::Nature(Nature::Opaque));
    let stores_secret = call.operands.first().is_some_and(|verb| is_among(verb, "secret auth variable"));
    let input = Text::new("-");
    for word in call.options.iter().filter_map(|given| given.value.as_ref()).chain(&call.operands).chain([&input]) {
        let file = word.with(word.split_once("=@").map_or(&**word, |(_, file)| file));
        let secret = if &*file == "-" || exists(process, &file) && !is_directory(process, &file) {
            upload(process, &file).exposes().cloned()
        } else {
            None
        };
        let is_posted = call.values(POSTED).any(|own| std::ptr::eq(own, word));
        let own = if is_posted { word.flow.exposes() } else { word.flow.secret.as_ref() };
        let secret = secret.or(own.cloned()).filter(|_| !stores_secret);
        process.send(Route::Client, call.name(), &Flow { secret, ..Flow::default() }, word);
    }
    if call.operands.iter().any(|verb| is_among(verb, "download clone")) {
        call.arguments.iter().for_each(|word| drop(unknown::hand(process, word)));
    }
    process.print(&download());
}
