//! `shellsieve policy`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use shellsieve_scanner::{Layer, Policy};

use crate::arguments::{Options, PolicyAction};
use crate::project::{Project, read_policy};
use crate::terminal::{confirm, print, printable};

pub fn run(options: &Options, action: PolicyAction) -> Result<ExitCode> {
    let project = Project::find(options)?;
    match action {
        PolicyAction::Schema => print(Policy::SCHEMA)?,
        PolicyAction::Show => show(&project, options)?,
        PolicyAction::Trust => trust(&project)?,
        PolicyAction::Hash => {
            let (_, text, _) = own_file(&project)?;
            print(&crate::trust::hash(&text).context("the policy cannot be read")?)?;
        }
        PolicyAction::Test => {
            let (count, failures) = project.scanner(options, project.policy(options)?).test_policy();
            failures.iter().try_for_each(|failure| print(&printable(failure)))?;
            print(&format!("{} of {count} examples hold", count - failures.len()))?;
            return Ok(ExitCode::from(u8::from(!failures.is_empty())));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn show(project: &Project, options: &Options) -> Result<()> {
    let policy = project.policy(options)?;
    let is_trusted =
        read_policy(&project.policy_file()).is_ok_and(|text| text.is_some_and(|text| project.trusts(&text)));
    for relaxation in policy.relaxations().iter().filter(|_| !is_trusted) {
        print(&format!(
            "# Not in force until `shellsieve policy trust`: {}",
            printable(relaxation).replace('\n', " ")
        ))?;
    }
    print(&policy.to_yaml())
}

fn own_file(project: &Project) -> Result<(PathBuf, String, Policy)> {
    let file = project.policy_file();
    let text = read_policy(&file)?.with_context(|| format!("there is no {} to trust", file.display()))?;
    let policy = Policy::default().with_file(&file.to_string_lossy(), &text, Layer::Project)?;
    Ok((file, text, policy))
}

fn trust(project: &Project) -> Result<()> {
    let (file, text, policy) = own_file(project)?;
    if policy.relaxations().is_empty() {
        return print("The project's policy only tightens, so it is in force without being trusted.");
    }
    print(&printable(&format!("Once trusted, {}:", file.display())))?;
    policy
        .relaxations()
        .iter()
        .try_for_each(|relaxation| print(&format!("  - {}", printable(relaxation).replace('\n', "\\n"))))?;
    confirm("Trust this file, as it is now?")?;
    crate::trust::give(&project.root, &text)?;
    print("Trusted. Any change to what it means undoes that.")
}
