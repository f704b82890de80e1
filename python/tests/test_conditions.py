import pickle

import pandas as pd
import pytest

import starmaze


def test_a_condition_counts_the_rows_that_pass_it():
    plan = {"order": 5, "keys": 2000, "seed": 1, "rows": True}
    rows = starmaze.sample(**plan, measure="sinks").table("keys").query("sinks == 0")
    study = starmaze.sample(**plan, where="sinks=0")
    pd.testing.assert_frame_equal(study.table("keys"), rows.reset_index(drop=True))
    assert study.table("where")[["drawn", "passed"]].to_numpy().tolist() == [[2000, len(rows)]]
    summary = study.table("summary").set_index("measure")
    assert summary["mean"]["coverage"] == pytest.approx(rows["coverage"].mean(), rel=1e-11)
    assert summary["exact_mean"].isna().all()
    assert "where sinks=0" in repr(study)


def test_only_rows_that_pass_count_towards_the_limit_in_memory():
    plan = {"order": 3, "keys": 1000, "seed": 1, "rows": True, "max_rows": 100}
    assert 0 < len(starmaze.sample(**plan, where="sinks=3").table("keys")) < 100
    with pytest.raises(Exception, match="max_rows"):
        starmaze.sample(**plan, where="sinks=1")


def test_a_point_at_which_no_key_passes_warns_and_survives_a_pickle_and_a_save(tmp_path):
    with pytest.warns(UserWarning, match="no key passed 'sinks=0' at order 4, p = 0;"):
        study = starmaze.sample(order=4, p=[0, 0.5], keys=500, seed=1, where="sinks=0")
    pickle.loads(pickle.dumps(study)).save(tmp_path / "saved")
    saved = starmaze.open(tmp_path / "saved")
    assert {"where", "extremes"} <= set(saved.tables)
    for name in study.tables:
        pd.testing.assert_frame_equal(saved.table(name), study.table(name))
    with pytest.warns(UserWarning, match="no key passed"):
        assert set(starmaze.compare(study, saved)["a_p"]) == {0.5}


def test_a_census_takes_a_condition_and_lists_keys():
    census = starmaze.census(3, where="acyclic=1", keep="uso=1")
    assert census.table("where")["passed"].tolist() == [1862]
    keys = pickle.loads(pickle.dumps(census)).table("keys")
    assert keys["key"].nunique() == 728
    assert starmaze.score(keys["key"], measures="uso")["uso"].all()
    with pytest.raises(ValueError, match="`where` and `keep` up to order 4"):
        starmaze.census(5, where="coverage=32")


def test_shares_of_flips():
    study = starmaze.sample(order=[3, 4], flips=[1, "25%", "50%"], keys=10)
    assert study.table("points")["flips"].tolist() == [1, 3, 6, 1, 8, 16]
