import pytest

from probekit.readers.dates import readings

DAY, MONTH, YEAR = ((1999, 3, 25),) * 2, ((1999, 3, 1), (1999, 3, 31)), ((1999, 1, 1), (1999, 12, 31))


@pytest.mark.parametrize(
    ("period", "texts"),
    [
        (DAY, ["1999-03-25", "1999/3/25", "19990325", "1999-03-25T23:30:00-05:00", "1999-03-25 00:00:00"]),
        (DAY, ["25/03/1999", "3/25/1999", "25.3.1999", "25. 3. 1999", "03-25-1999 10:15", "25-Mar-1999"]),
        (DAY, ["25 March 1999", "March 25th, 1999", "Thu, 25 Mar 1999 23:30:00 +0100", "25. März 1999"]),
        (DAY, ["36244", "922363200", "922363200000", "Thu Mar 25 12:00:00 +0000 1999"]),
        (MONTH, ["1999-03", "03/1999", "March 1999", "MÄRZ 1999", "1999-03-00"]),
        (YEAR, ["1999", " 1999.0 ", "c. 1999", "1999-00-00"]),
        (((1990, 1, 1), (1999, 12, 31)), ["1990s", "1990's", "1990-1999", "1990 – 1999", "1990er"]),
    ],
)
def test_dates_as_people_write_them(period, texts):
    for text in texts:
        assert set(readings(text, "de").values()) == {period}, text


def test_both_readings_are_kept_unless_dots_decide():
    assert {order: own.first for order, own in readings("01/02/1999").items()} == {
        "dmy": (1999, 2, 1),
        "mdy": (1999, 1, 2),
    }
    assert {own.first for own in readings("01.02.1999").values()} == {(1999, 2, 1)}


@pytest.mark.parametrize(
    "text", ["01/02/03", "99999", "1999-13-01", "31/02/1999", "May", "wave 2019", "", "1,999"]
)
def test_what_could_mean_too_much_or_nothing_is_no_date(text):
    assert not readings(text)
