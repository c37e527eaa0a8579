package words

import "testing"

func TestTextIsNeverMarkup(t *testing.T) {
	got := Markdown("<img src=x>\n# [a](b) | @team *c* `d`\x1b[2J")
	if want := "\\<img src=x\\> \\# \\[a\\](b) \\| \\@team \\*c\\* \\`d\\`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := MarkdownCode("a\n````\n<b>"), "`````\na\n````\n<b>\n`````\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
