//! `gh` and `glab`.

use crate::effect::{Hazard, Nature, Route};
use crate::process::{Conduct, Process};
use crate::programs::common::files::{exists, is_directory};
use crate::programs::common::network::{download, upload};
use crate::programs::row::row;
use crate::programs::verbs::{deletes, harmless, report_call};
use crate::programs::{Call, Flag, Row, unknown};
use crate::text::{Flow, Text, is_among};

const POSTED: Flag = Flag::new("-b= -t= -m= -f= -F= --body= --title= --notes=");

const METHOD: Flag = Flag::new("-X= --method=");

pub const ROWS: &[Row] = &[row("gh glab", "gh pr create --title 'rm notes.txt' --body x")
    .takes_secrets()
    .flags(&[POSTED, METHOD])
    .verbs(&[
        harmless("cache|alias|extension|ext|config|help|search"),
        deletes("* delete|delete-asset|item-delete|field-delete"),
        deletes("secret|variable remove"),
        deletes("repo deploy-key|autolink delete"),
    ])
    .also("-q= -R= -H= --jq= --repo= --body-file= --input= --env-file=")
    .model(run)];

/// A forge's client sends to the user's own account. Its messages are data; only secrets matter.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    process.declare(Conduct::Nature(Nature::Opaque));
    if call.words().first() == Some(&"api") && call.value(METHOD).is_some_and(|own| own.eq_ignore_ascii_case("delete"))
    {
        report_call(process, call, Hazard::DeleteInCloud);
    }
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
