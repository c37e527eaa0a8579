package words

import (
	"os/exec"
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 440 * time.Millisecond: "0.4s", 12 * time.Second: "12s", 59990 * time.Millisecond: "1m",
		141 * time.Second: "2m21s", 10 * time.Minute: "10m", 65 * time.Minute: "1h05m",
	} {
		if got := Duration(d); got != want {
			t.Errorf("%v is %q, want %q", d, got, want)
		}
	}
}

func TestList(t *testing.T) {
	items := []string{"a", "b", "c", "d", "e", "f", "g"}
	for n, want := range map[int]string{0: "", 1: "a", 2: "a and b", 3: "a, b and c", 7: "a, b, c, d, e and 2 more"} {
		if got := List(items[:n]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPlainSendsNothingToATerminal(t *testing.T) {
	if got, want := Plain("\x1b[31mred\x1b[0m\x1b]0;title\x07\r\n\ta\x00\x9b\u202e\x1b"), "red\n\ta��"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommandKeepsEachArgumentOneWord(t *testing.T) {
	for _, argument := range []string{"plain-name", "a b", "$(echo x)", "it's", "`echo x`; echo y", "*", ""} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", Command("printf %%s. %s", argument)).Output()
		if err != nil || string(got) != argument+"." {
			t.Errorf("%q came through as %q (%v)", argument, got, err)
		}
	}
}

func TestNoArgumentBecomesAnOptionAndNoTextACause(t *testing.T) {
	if got := Command("delete pod %s", "--all"); got != "delete pod INVALID-NAME" {
		t.Error(got)
	}
	if got := Inert("a\ncause\x1b[0m=Forged"); got != "a\ncause =Forged" {
		t.Error(got)
	}
}

func TestAnEscapeWithNoEndTakesOnlyItsLine(t *testing.T) {
	if got := StripEscapes("a\x1b]0;title\nb"); got != "a\nb" {
		t.Errorf("%q", got)
	}
}
