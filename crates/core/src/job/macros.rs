//! Short ways to make a refusal whose message names settings.

/// Formats a message for one [`Caller`](crate::job::Caller). The message may name any setting, as in `{OUT}`.
#[macro_export]
macro_rules! worded {
    ($caller:expr, $($message:tt)*) => {{
        #[allow(unused_imports, clippy::useless_format, reason = "a message need not name a setting")]
        let message = match $caller {
            $crate::job::Caller::Rust => { use $crate::job::rust_names::*; format!($($message)*) }
            $crate::job::Caller::Command => { use $crate::job::command_names::*; format!($($message)*) }
            $crate::job::Caller::Python => { use $crate::job::python_names::*; format!($($message)*) }
        };
        message
    }};
}

/// Makes an [`Error::Refused`](crate::job::Error::Refused) from a kind and a message as for [`worded!`].
#[macro_export]
macro_rules! refusal {
    ($kind:ident, $($message:tt)*) => {
        $crate::job::Error::Refused($crate::job::Refusal::new(
            $crate::job::RefusalKind::$kind,
            |caller| $crate::worded!(caller, $($message)*),
        ))
    };
}

/// Returns a [`refusal!`].
#[macro_export]
macro_rules! refuse {
    ($($refusal:tt)*) => {
        return Err($crate::refusal!($($refusal)*))
    };
}
