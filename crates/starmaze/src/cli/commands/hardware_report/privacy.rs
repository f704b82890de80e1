//! Keeps the user and the host out of the report. Only messages could name them, such as a driver's.

use std::env;
use std::path::Path;

use serde_json::Value;

/// The fields of our own JSON that quote messages. The rest name hardware, which must stay readable
/// on a host that is called `nvidia`.
const QUOTING_FIELDS: [&str; 2] = ["problem", "faults"];

/// Each name with what stands for it, longest first.
pub(super) struct Names(Vec<(String, &'static str)>);

impl Names {
    pub(super) fn of_this_run(scratch: &Path) -> Self {
        let (home, host) = (env::home_dir().unwrap_or_default(), gethostname::gethostname());
        let host = host.to_string_lossy();
        let mut names = vec![
            (scratch.display().to_string(), "."),
            (home.display().to_string(), "~"),
            (home.file_name().unwrap_or_default().display().to_string(), "USER"),
            (host.split('.').next().unwrap_or_default().into(), "HOST"),
            (host.into(), "HOST"),
        ];
        let users = ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(|it| env::var(it).ok());
        names.extend(users.map(|user| (user, "USER")));
        names.retain(|(name, _)| name.contains(char::is_alphanumeric));
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Self(names)
    }

    pub(super) fn hide(&self, text: &str) -> String {
        self.0
            .iter()
            .fold(text.into(), |text, (name, stand_in)| replace_words(&text, name, stand_in))
    }

    /// Output that is not JSON is hidden if the step failed, since it is then a message too.
    pub(super) fn hide_in_output(&self, output: &mut Value, is_message: bool) {
        match output {
            Value::String(text) if is_message => *text = self.hide(text),
            Value::Array(items) => {
                items.iter_mut().for_each(|it| self.hide_in_output(it, is_message))
            }
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.hide_in_output(value, QUOTING_FIELDS.contains(&name.as_str()));
                }
            }
            _ => {}
        }
    }
}

/// Replaces `name` except inside a longer word, so that a user called `al` leaves `fatal` alone.
fn replace_words(text: &str, name: &str, stand_in: &str) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let runs_on = before.ends_with(char::is_alphanumeric)
            && name.starts_with(char::is_alphanumeric)
            || after.starts_with(char::is_alphanumeric);
        if !runs_on {
            replaced.extend([&text[done..at], stand_in]);
            done = at + name.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_go_from_messages_but_not_from_hardware_or_other_words() {
        let names =
            Names(vec![("/home/al".into(), "~"), ("nvidia".into(), "HOST"), ("al".into(), "USER")]);
        let mut output =
            json!({ "runs": [{ "driver": "nvidia", "faults": ["fatal: al@nvidia:/home/al/x"] }] });
        names.hide_in_output(&mut output, true);
        assert_eq!(
            output,
            json!({ "runs": [{ "driver": "nvidia", "faults": ["fatal: USER@HOST:~/x"] }] })
        );
    }
}
