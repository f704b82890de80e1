//! The spread of some numbers.

/// The standard error of an estimate, from those that leave out one repeat each.
pub(crate) fn jackknife_se(replicas: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let replicas: Vec<f64> = replicas.collect::<Option<_>>()?;
    Some(((replicas.len() - 1) as f64 * moments(&replicas).1).sqrt())
}

/// The mean, and the mean square distance from it.
pub(crate) fn moments(numbers: &[f64]) -> (f64, f64) {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    (mean, numbers.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / count)
}
