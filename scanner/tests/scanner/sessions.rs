//! Which files are the agent's own, after calls that really run.

use std::process::Command;
use std::time::{Duration, SystemTime};

use shellsieve_scanner::{Call, Decision, FileUse, Session};

use crate::Scratch;

/// File systems read a coarse clock.
const TICK: Duration = Duration::from_millis(25);
const PERSONS: [&str; 5] = ["todo.md", "drafts/a.md", "drafts/b.md", "drafts/old/c.md", "../home/papers/d.md"];

struct Agent {
    scratch: Scratch,
    session: Session,
}

impl Agent {
    fn new() -> Self {
        let scratch = Scratch::new();
        PERSONS.iter().for_each(|name| scratch.write(name, &format!("a {name}\n")));
        std::thread::sleep(TICK);
        Self { scratch, session: Session::default() }
    }

    fn announce(&mut self, call: Call<'_>) {
        let (_, footprint) = self.scratch.scanner().scan_call(&self.session, call, ".");
        self.session.record(&footprint);
        self.session = serde_json::from_str(&serde_json::to_string(&self.session).unwrap()).unwrap();
        std::thread::sleep(TICK);
    }

    fn unseen(&self, command: &str) {
        let mut bash = Command::new("bash");
        bash.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.scratch.top.join("home"));
        assert!(
            bash.args(["-ec", command]).current_dir(self.scratch.path("")).output().unwrap().status.success(),
            "{command}"
        );
        std::thread::sleep(TICK);
    }

    /// After `|>` comes what a program that cannot be read does, or the person.
    fn run(&mut self, step: &str) {
        let (told, done) = step.split_once("|>").unwrap_or((step, step));
        self.announce(Call::Command(told));
        self.unseen(done);
    }

    fn owns(&self, path: &str) -> bool {
        assert!(self.scratch.path(path).exists(), "{path} is not there");
        self.scratch.scanner().is_agents_own(&self.session, path)
    }
}

/// Each row is a session, the files that are then the agent's, and those that are the person's.
#[track_caller]
fn assert_owners(rows: &[(&[&str], &str, &str)]) {
    let wrong_in = |(steps, own, persons): &(&[&str], &str, &str)| {
        let mut agent = Agent::new();
        steps.iter().for_each(|step| agent.run(step));
        let own = own.split_whitespace().filter(|path| !agent.owns(path));
        let wrong = Vec::from_iter(own.chain(persons.split_whitespace().filter(|path| agent.owns(path))));
        (!wrong.is_empty()).then(|| format!("{steps:?} gives the wrong owner to {wrong:?}"))
    };
    let wrong: Vec<String> = std::thread::scope(|scope| {
        let threads: Vec<_> = rows.iter().map(|row| scope.spawn(move || wrong_in(row))).collect();
        threads.into_iter().filter_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn what_the_agent_makes_is_its_own() {
    assert_owners(&[
        (&["mkdir plots && echo 1 > plots/a.csv"], "plots/a.csv", "todo.md drafts/a.md"),
        (&["echo 1 > try_a.py", "touch drafts/old/try_b.py"], "try_a.py drafts/old/try_b.py", "drafts/old/c.md"),
        (&["./gen |> mkdir -p out/x; touch out/x/1 loose"], "out/x/1 loose", ""),
        (&["./gen |> mkdir drafts/old/x; touch drafts/old/x/1", "./gen drafts/old |> :"], "drafts/old/x/1", ""),
        (&["./gen drafts |> touch drafts/new"], "drafts/new", "drafts/a.md"),
        (&["./gen drafts/old/new |> touch drafts/old/new"], "drafts/old/new", ""),
        (&["echo 1 > \"drafts/old/$RANDOM.t\" |> touch drafts/old/17.t"], "drafts/old/17.t", ""),
        (&["echo 1 > a", "sed -i s/1/2/ a", "mv a b", "mkdir d; mv b d", "mv d e"], "e/b", ""),
        (&["mkdir ~/out; echo 1 > ~/papers/new", "./gen |> touch ~/out/1"], "../home/out/1 ../home/papers/new", ""),
        (&["touch ~/\"log-$(date +%Y)\" |> touch ~/log-2001 ~/other"], "../home/log-2001", "../home/other"),
        (&["./gen |> mkdir ~/out; touch ~/out/1 ~/papers/new"], "", "../home/out/1 ../home/papers/new"),
        (&["rm -r drafts; mkdir drafts", "./gen |> touch drafts/new"], "drafts/new", ""),
        (&["rm -r drafts", "mkdir drafts; echo 1 > drafts/new"], "drafts/new", ""),
        (&["cat todo.md; echo 1 > a; rm drafts/a.md"], "a", ""),
        (&["mkdir ~/out", "cd ~/out; tar xf a.tar |> touch ~/out/1"], "../home/out/1", ""),
        (&["cd ~/papers; tar xf a.tar |> touch ~/papers/1"], "../home/papers/1", "../home/papers/d.md"),
        (&["chmod 600 ~/papers/new |> touch ~/papers/new"], "", "../home/papers/new"),
        (&["git stash list |> :", "touch a"], "a", ""),
        (&["touch ~/$RANDOM.a |> touch ~/1.a ~/1.b"], "../home/1.a", "../home/1.b"),
    ]);
}

#[test]
fn moving_or_saving_a_persons_file_does_not_make_it_the_agents() {
    assert_owners(&[
        (&["mkdir sorted && mv drafts/*.md sorted/", "echo 1 > sorted/new"], "sorted/new", "sorted/a.md sorted/b.md"),
        (&["sed -i s/a/b/ todo.md drafts/*.md ~/papers/d.md"], "", "todo.md drafts/a.md ../home/papers/d.md"),
        (&["mkdir s; mv drafts/*.md s; sed -i s/a/b/ s/*"], "", "s/a.md s/b.md"),
        (&["mkdir s", "./tidy |> mv todo.md s", "sed -i s/a/b/ s/todo.md", "mv s t"], "", "t/todo.md"),
        (&["mv drafts d", "./format |> sed -i s/a/b/ d/a.md d/old/c.md"], "", "d/a.md d/old/c.md"),
        (&["./format |> sed -i s/a/b/ todo.md drafts/a.md drafts/old/c.md"], "", "todo.md drafts/a.md drafts/old/c.md"),
        (&["ls |> cp drafts/a.md t; mv t drafts/a.md"], "", "drafts/a.md"),
        (&["sed s/a/b/ todo.md > t && mv t todo.md"], "", "todo.md"),
        (&["echo 1 > t", "mv t drafts/a.md"], "", "drafts/a.md"),
        (&["rm drafts/a.md", "echo retyped > drafts/a.md"], "", "drafts/a.md"),
        (&["gzip drafts/a.md todo.md", "gunzip todo.md.gz"], "", "drafts/a.md.gz todo.md"),
        (&["mv todo.md b; cat b > c; rm b"], "", "c"),
        (&["cp -r drafts t; rm -r drafts; cp -r t drafts; rm -r t"], "", "drafts/a.md drafts/old/c.md"),
        (&["cp -r drafts/old t; rm -r drafts; mkdir drafts; cp -r t drafts/old; rm -r t"], "", "drafts/old/c.md"),
        (&["rm -r drafts; mkdir drafts |> :", "ls |> sed -i s/a/b/ drafts/a.md"], "", "drafts/a.md"),
        (&["git stash pop |> mkdir back; touch back/1", "./gen |> touch later"], "later", "back/1"),
    ]);
}

#[test]
fn a_copy_is_the_agents_only_while_its_original_is_there() {
    assert_owners(&[
        (&["cp todo.md t; cp -r drafts d; tar cf d.tar drafts"], "t d/a.md d/old/c.md d.tar", ""),
        (&["cp todo.md t", "sed -i s/a/b/ todo.md"], "t", "todo.md"),
        (&["cp todo.md t && rm todo.md"], "", "t"),
        (&["cp todo.md t", "echo > todo.md"], "", "t"),
        (&["cp todo.md t", "./tidy |> rm todo.md"], "", "t"),
        (&["cat todo.md > t", "mv t u", "cp u v", "rm todo.md u"], "", "v"),
        (&["echo 1 > t", "cat todo.md >> t", "rm todo.md"], "", "t"),
        (&["cp -r drafts d", "rm drafts/old/c.md"], "", "d/old/c.md"),
        (&["mkdir d; cp drafts/*.md d", "mv d e", "rm -r drafts"], "", "e/a.md"),
        (&["tar cf d.tar drafts", "rm -r drafts", "tar xf d.tar", "rm d.tar"], "", "drafts/a.md"),
        (&["./convert todo.md t |> cp todo.md t", "rm todo.md"], "", "t"),
        (&["cp todo.md \"t$(date +%Y)\" |> cp todo.md t2001", "rm todo.md"], "", "t2001"),
    ]);
}

#[test]
fn file_tools_count_as_calls() {
    let mut agent = Agent::new();
    agent.announce(Call::File(FileUse::Write("drafts/old/new.md")));
    agent.announce(Call::File(FileUse::Write("drafts/a.md")));
    agent
        .announce(Call::File(FileUse::Patch("*** Begin Patch\n*** Add File: ../home/papers/new\n+1\n*** End Patch\n")));
    agent.unseen("touch drafts/old/new.md ~/papers/new t; mv t drafts/a.md");
    assert!(agent.owns("drafts/old/new.md") && agent.owns("../home/papers/new"));
    assert!(!agent.owns("drafts/a.md"));
}

#[test]
fn nothing_is_owned_before_the_first_call_or_long_after_the_last() {
    let mut agent = Agent::new();
    agent.unseen("touch before");
    assert!(!agent.owns("before"));
    let (_, footprint) = agent.scratch.scanner().scan_call(&agent.session, Call::Command("ls"), ".");
    agent.session.record_at(&footprint, SystemTime::now() - Duration::from_secs(7200));
    agent.unseen("touch meanwhile");
    assert!(!agent.owns("meanwhile"));
    agent.run("./gen |> touch resumed");
    assert!(agent.owns("resumed") && !agent.owns("meanwhile"));
}

#[test]
fn a_copy_saves_nothing_in_a_command_that_removes_it_too() {
    let mut agent = Agent::new();
    agent.run("cp drafts/a.md z.md");
    let decide = |command| agent.scratch.scanner().scan_call(&agent.session, Call::Command(command), ".").0.verdict;
    assert_eq!(["rm drafts/a*", "rm drafts/a* z*"].map(decide), [Decision::Allow, Decision::Ask]);
}

#[test]
fn a_session_stays_small_and_forgets_towards_the_person() {
    let mut agent = Agent::new();
    agent.run("mkdir s; mv todo.md s; sed -i s/a/b/ s/todo.md");
    let name = "n".repeat(200);
    for round in 0..40 {
        let command = format!("for n in {{1..60}}; do cp drafts/a.md {name}-{round}-$n; done");
        let (_, footprint) = agent.scratch.scanner().scan_call(&agent.session, Call::Command(&command), ".");
        agent.session.record(&footprint);
        assert!(serde_json::to_vec(&agent.session).unwrap().len() < 256 << 10);
    }
    assert!(!agent.owns("s/todo.md"));
    agent.run("echo 1 > fresh");
    assert!(agent.owns("fresh"));
}
