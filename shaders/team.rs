//! Writes the entry point of `score_team.wgsl` for one order, as straight-line code.
//!
//! The variable `cell3` has the corners of the member's slab at which cell 3 is open.

use crate::{ORDERS, pairs, rows};

pub(crate) fn entry_point(order: u32) -> String {
    let for_each_cell = |text: fn(u32) -> String, separator| {
        (0..order).map(text).collect::<Vec<_>>().join(separator)
    };
    let cells = for_each_cell(|d| format!("let cell{d} = share_cell(key, {d}u);"), "\n    ");
    let ones = for_each_cell(|d| format!("count_ones(cell{d}, {d}u)"), " + ");
    let [any_open, all_open] = [" | ", " & "].map(|op| for_each_cell(|d| format!("cell{d}"), op));
    let cycles: String = pairs(1..order)
        .map(|(i, j)| format!("\n    quarters += quarter_cycles(cell{i}, cell{j}, {i}u, {j}u);"))
        .collect();
    let bit_cells = rows(|d| (d < 5).then(|| format!("cell{d}")));
    let place_cells = rows(|bit| match 5 + bit {
        d if d < order => Some(format!("cell{d}")),
        d => ORDERS.contains(&(d + 1)).then(|| format!("bit_as_mask(member, {bit}u)")),
    });
    format!(
        "
@compute @workgroup_size(MEMBERS)
fn score(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {{
    member = index;
    let key = group.x * SCORE_KEYS + member / TEAM;
    {cells}
    clear_and_meet();
    mark_slab({bit_cells}, {place_cells});
    var quarters = 0u;{cycles}
    add_up_and_store(key, quarters, {ones}, {any_open}, {all_open});
}}
"
    )
}
