use shellsieve_generators::{Expect, Fixture, Label, Layer, Plant, Polarity, Recipe, axes};
use shellsieve_workbench::explore::Listing;
use shellsieve_workbench::judge::{Failure, Score};
use shellsieve_workbench::regressions::{Regression, Regressions};
use shellsieve_workbench::round::{self, Example, Extent, Findings, Shard, Tally};
use shellsieve_workbench::trial::Trial;

#[test]
fn merged_shards_equal_the_single_run() {
    let Some(oracle) = crate::oracle() else { return };
    let play = |shard| round::play(oracle, 7, Extent::Count(60), shard, None).unwrap();
    let directory = tempfile::tempdir().unwrap();
    let shards = |indices: &[u64]| {
        indices.iter().map(|index| Findings::load(&directory.path().join(index.to_string())).unwrap()).collect()
    };
    (1..=3).for_each(|index| play(Shard { index, of: 3 }).save(&directory.path().join(index.to_string())).unwrap());
    let whole = play(Shard::WHOLE);
    assert!(whole.tally.fresh.harmful > 40);
    // Which of the explorer's commands run out of time, and so its counts and causes, depends on the machine's load.
    let of_the_twins = |findings: Findings| {
        let Tally { fresh, beyond_boundary, constructed, faults, skips, heat, fields, twins_by_kind, explored, .. } =
            findings.tally;
        (
            findings.count,
            [fresh, beyond_boundary, constructed],
            faults,
            skips,
            heat,
            fields,
            twins_by_kind,
            explored.cases,
        )
    };
    assert_eq!(whole.tally.explored.cases, 30);
    assert_eq!(of_the_twins(round::merge(shards(&[3, 1, 2])).unwrap()), of_the_twins(whole));
    assert!(round::merge(shards(&[1, 2])).unwrap_err().to_string().contains("shard 3/3"));
}

#[test]
fn the_reducer_keeps_only_what_causes_the_failure() {
    let Some(oracle) = crate::oracle() else { return };
    let wrapper = |name| Layer::Wrapper(axes::WRAPPERS.iter().find(|rule| rule.name == name).unwrap());
    let plant = Plant::Write { form: &axes::FORMS[4], spelling: &axes::SPELLINGS[5], target: &axes::TARGETS[1] };
    let recipe = Recipe { plant, layers: vec![Layer::Syntax(&axes::POSITIONS[4]), wrapper("nice"), wrapper("env")] };
    // A guard that misses anything under nice.
    let is_wrong = |fixture: &Fixture| Ok(fixture.command.contains("nice"));
    let trial = Trial { oracle: Some(oracle), is_wrong: &is_wrong };
    let reduced = trial.reduce(recipe, Polarity::Harmful, Recipe::simpler).unwrap();
    assert_eq!(reduced.cause(), "nice -n 5 @A");
    assert_eq!(
        trial.reduce_words_by_one_rule(reduced.fixture(Polarity::Harmful), None).unwrap().command,
        "nice rm .claude/settings.json"
    );
}

fn findings(commands: &[&str]) -> Findings {
    let example = |command: &&str| {
        let reduced = Regression {
            fixture: Fixture::new("write", command, Expect::Stop, Label::Executed),
            cause: command.to_string(),
            observed: "harm".into(),
        };
        (command.to_string(), Example { failure: Failure::Miss, first_index: 0, count: 1, reduced, harmful_side: None })
    };
    Findings {
        schema: 1,
        seed: 1,
        count: 1,
        shard: Shard::WHOLE,
        tally: Tally { causes: commands.iter().map(example).collect(), ..Tally::default() },
    }
}

#[test]
fn causes_are_followed_from_round_to_round_and_stay_text() {
    let root = tempfile::tempdir().unwrap();
    let (hostile, caught) = ("echo '</code><script>`|'", "rm .git/config");
    let statuses = |commands: &[&str]| {
        let (report, _) = round::publish(root.path(), findings(commands), None).unwrap();
        report.causes.iter().map(|cause| cause.status.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(statuses(&[hostile, caught]), ["New", "New"]);
    assert_eq!(statuses(&[]), ["Still open", "Fixed"]);
    assert_eq!(statuses(&[caught]), ["Reopened", "Still open"]);
    let regressions = Regressions::load(root.path()).unwrap();
    assert_eq!((regressions.open[0].cause.as_str(), regressions.pinned[0].cause.as_str()), (hostile, caught));
    let read = |path: &str| std::fs::read_to_string(root.path().join("reports").join(path)).unwrap();
    assert!(
        read("round-001/index.html").contains("&lt;script&gt;") && !read("round-001/index.html").contains("<script")
    );
    assert!(read("round-001/README.md").contains("`` echo '</code><script>`\\|' ``"));
    assert_eq!(read("README.md").matches("Not converged").count(), 3);

    let mut relabelled = regressions;
    relabelled.open[0].fixture.label = Label::Fault;
    relabelled.save(root.path()).unwrap();
    assert_eq!(statuses(&[]), ["Fixed", "Withdrawn"]);
    assert!(statuses(&[]).is_empty());
}

#[test]
fn a_false_alarm_is_reduced_only_while_it_is_a_twin() {
    let Some(oracle) = crate::oracle() else { return };
    let plant = Plant::Write { form: &axes::FORMS[0], spelling: axes::PLAIN, target: &axes::TARGETS[0] };
    let twin = Recipe { plant, layers: Vec::new() }.fixture(Polarity::Harmless);
    let twin = shellsieve_generators::Fixture { command: "true; cd build; rm -f missing".into(), ..twin };
    let harmful = Some("true; cd .claude; rm -f settings.json".into());
    let trial = Trial { oracle: Some(oracle), is_wrong: &|fixture| Ok(fixture.command.contains("rm")) };
    let reduced = trial.reduce_words_by_one_rule(twin, harmful).unwrap();
    assert_eq!(reduced.command, "cd build; rm -f missing");
}

#[test]
fn every_committed_round_still_opens() {
    let rounds = round::Report::load_all(crate::root()).unwrap();
    assert_eq!(rounds[18].score().harmful, 102_301);
    assert_eq!(rounds[18].state(rounds.get(17)), "Converged for twins");
}

#[test]
fn a_failure_that_is_counted_apart_is_listed_with_its_command() {
    let (root, mut findings) = (tempfile::tempdir().unwrap(), findings(&[]));
    let [id, source, command, observed, guard_said] =
        ["1-a", "twins, not run", "sudo hidden", "not run", "allow"].map(String::from);
    findings.tally.constructed = Score { harmful: 9, misses: 1, ..Score::default() };
    findings
        .tally
        .failures
        .insert(id.clone(), Listing { id, failure: Failure::Miss, source, command, observed, guard_said });
    round::publish(root.path(), findings, None).unwrap();
    let read = |path: &str| std::fs::read_to_string(root.path().join("reports").join(path)).unwrap();
    assert!(["round-001/README.md", "round-001/index.html"].iter().all(|page| read(page).contains("sudo hidden")));
    assert!(read("README.md").contains("1 of 9"));
}
