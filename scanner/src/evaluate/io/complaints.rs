//! A program that cannot use a word quotes it in its error message, which shows a secret that the word was made from.
//!
//! That is not assumed of an unknown program, or of one that takes a password, a pattern, a port or a script's input. A
//! sourced value is taken to fit where it is put, and so is a secret variable, except as a file or a program.

use crate::effect::Standing;
use crate::evaluate::Shell;
use crate::process::{Detail, unusable};
use crate::text::Text;

impl Shell<'_> {
    pub fn complain_about(&mut self, word: &Text) {
        // A sourced value is taken to fit where it is put. A secret variable is no file and no program.
        let is_variable = word.flow.credential.as_ref().is_some_and(|origin| origin.starts_with('$'));
        if word.flow.secret.is_some() || (is_variable && self.scope.standing == Standing::Stated) {
            self.print_to(2, word);
        }
    }

    pub fn complain_about_each<'t>(&mut self, words: impl IntoIterator<Item = &'t Text>) {
        for word in unusable(words) {
            self.complain_about(word);
        }
    }

    /// For a word that is no variable's name. `export $(cat .env)` makes such words of comments, which are not secret.
    pub fn complain_about_name(&mut self, word: &Text) {
        let Some(file) = &word.flow.secret else { return };
        // On their way through `xargs`, words lose these.
        let unquoted = |text: &str| text.replace(['\'', '"', '\\'], "");
        let (content, bare) = (self.content(file, Detail::Exact), unquoted(word));
        let mut comments = content.lines().filter_map(|line| line.get(line.find('#')?..));
        if !comments.any(|comment| unquoted(comment).contains(&bare)) {
            self.complain_about(word);
        }
    }
}
