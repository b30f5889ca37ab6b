"""Words and values that are shown only in part, through a real Chromium."""

import pytest

PAGE = "<!doctype html><style>*{font:20px monospace} p{overflow:hidden;white-space:nowrap}</style>"
DOTS = "text-overflow:ellipsis"

CUT = {
    "an edge": ("<p style='width:9ch'>Due $4,310.25", "Due $…", "$4,310.25"),
    "an ellipsis": (f"<p style='width:8.5ch;{DOTS}'>Due 4310 today", "Due …", "4310"),
    "an ellipsis after a span": (f"<p style='width:8.5ch;{DOTS}'>Due <b>4310</b> today", "Due …", "4310"),
    "the last digit of a long line": (f"<p style='width:83ch'>{'a' * 79} 4310", f"{'a' * 79} …", "4310"),
    "a name": (f"<p style='width:7.5ch;{DOTS}'>Featherstone", "Feathe…", "Featherstone"),
    "one letter of a word": ("<p style='width:11ch'>Featherstone", "Featherstone", "Featherstone"),
    "the lower part": ("<p style='height:10px'>4310", "…", "4310"),
    "a field": ("<input style='width:7ch' value='Due 43100 today'>", "Due …", "43100"),
    "a menu": ("<select style='width:9ch'><option>Due 4310000</select>", "Due …", "4310000"),
}

WHOLE = {
    "an exact fit": f"<p style='width:fit-content;{DOTS}'>Due 4310",
    "a scroll area": "<p style='width:6ch;overflow:auto'>Due 4310",
    "a lost full stop": "<p style='width:8ch'>Due 4310.",
    "a tight line": "<p style='line-height:.8'>Due 4310",
    "a field that fits": "<input style='width:8ch' value='Due 4310'>",
    "a menu of its own width": "<select><option>Due 4310</select>",
    "beside a covered one": "Due 4310<p style='width:3ch;color:#fff'>98765",
}


@pytest.mark.parametrize(("body", "text", "word"), CUT.values(), ids=CUT)
def test_what_is_cut_off_is_listed_whole_and_read_as_it_shows(render, body, text, word):
    capture = render(PAGE + body).capture
    assert (capture.text, [whole for whole, _ in capture.cut_off]) == (text, [word])
    assert min(capture.cut_off[0][1]) > 0


@pytest.mark.parametrize("body", WHOLE.values(), ids=WHOLE)
def test_what_can_be_read_whole_is_not_cut_off(render, body):
    capture = render(PAGE + body).capture
    assert "Due 4310" in capture.text
    assert capture.cut_off == []
