package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const hostileText = `</script><img src=x onerror="top.attacked=1"> &lt;img src=x onerror=top.attacked=1&gt; &amp;lt;b&amp;gt; &quot;' <!--`

// largeHostileRun is a stuck upgrade of 500 nodes, whose operator's message is markup.
func largeHostileRun(t *testing.T) []byte {
	t.Helper()
	s := readStory(t, "testdata/cases/healthy.yaml")
	at := func(d time.Duration) map[string]fields {
		if s.Timeline[offset(d)] == nil {
			s.Timeline[offset(d)] = map[string]fields{}
		}
		return s.Timeline[offset(d)]
	}
	s.Timeline = map[offset]map[string]fields{}
	at(12 * time.Minute)["ClusterOperator dns"] = fields{"Degraded": "True Broken: " + hostileText}
	for i := range 500 {
		name, begins := fmt.Sprintf("Node extra-%03d", i), 23*time.Minute+time.Duration(i)*time.Second
		at(0)[name] = fields{"Ready": true, "machine": map[string]any{"currentConfig": "old", "desiredConfig": "old"}}
		at(begins)[name] = fields{"machine": map[string]any{"desiredConfig": "new", "desiredDrain": "drain-new"}}
		at(begins + 10*time.Second)[name] = fields{"Ready": false, "machine": map[string]any{"lastAppliedDrain": "drain-new"}}
		at(begins + 30*time.Second)[name] = fields{"Ready": true, "machine": map[string]any{"currentConfig": "new"}}
	}
	s.Follows, s.End, s.Ended = offset(32*time.Minute), offset(38*time.Minute), "finished"
	return written(judge(t, read(t, s.record(t)), nil).WriteHTML)
}

// browse loads a page from disk in headless Chromium, and returns its DOM.
func browse(t *testing.T, page string, flags ...string) string {
	t.Helper()
	browser, err := exec.LookPath(cmp.Or(os.Getenv("UPGRADECHECK_CHROMIUM"), "chromium"))
	if err != nil && os.Getenv("UPGRADECHECK_REQUIRE_TOOLS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("the page's test needs chromium on PATH, or in UPGRADECHECK_CHROMIUM")
	}
	// The browser's helpers may outlive it for a moment, so this is not a folder whose removal must succeed.
	dir := must(os.MkdirTemp("", "upgradecheck-browser-"))
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "page.html")
	must(0, os.WriteFile(path, []byte(page), 0o600))
	flags = append(flags, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir="+filepath.Join(dir, "profile"), "--window-size=1280,900", "--dump-dom")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), browser, append(flags, "file://"+path)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(dom)
}

func TestThePageWorksFromDisk(t *testing.T) {
	page := string(largeHostileRun(t))
	if entity := regexp.MustCompile(`&[#\w]`).FindString(page); entity != "" || regexp.MustCompile(`https?://|url\(|\bsrc=["']`).MatchString(page) {
		t.Errorf("the page has an entity (%q), or reaches outside itself", entity)
	}
	if dom := browse(t, page); !strings.Contains(dom, "&lt;/script&gt;&lt;img src=x") || strings.Contains(dom, "<img") || !strings.Contains(dom, ">extra-499<") {
		t.Errorf("cluster text is not shown as text, or a node is missing:\n%.20000s", dom)
	}
}

// Spyglass puts the page in a sandboxed frame's srcdoc, escaping only quotes.
func TestThePageWorksInSpyglassInLightAndDark(t *testing.T) {
	framed := fmt.Sprintf(`<!DOCTYPE html><meta charset="utf-8"><pre id="found"></pre><script>%s</script>
<iframe width="1240" height="900" scrolling="no" sandbox="allow-scripts allow-popups allow-same-origin" onload="drive(this.contentWindow)" srcdoc="<div id='wrapper'>%s</div>"></iframe>`,
		must(os.ReadFile("testdata/drive.js")), strings.ReplaceAll(string(largeHostileRun(t)), `"`, "&quot;"))
	backgrounds := map[string]bool{}
	for _, scheme := range []string{"0", "1"} {
		_, text, _ := strings.Cut(browse(t, framed, "--blink-settings=preferredColorScheme="+scheme), `<pre id="found">`)
		text, _, _ = strings.Cut(text, "</pre>")
		var found struct {
			Attacked                                  bool
			Images, Lanes, Filtered, Troubled         int
			RemedyEnds, Height                        int
			Zoomed, Dragged, Reset, Contrast, Located float64
			Failing                                   string
			Verdict, Cause, Tip, Sections, Background string
		}
		if err := json.Unmarshal([]byte(html.UnescapeString(text)), &found); err != nil {
			t.Fatalf("%v: %s", err, text)
		}
		backgrounds[found.Background] = true
		for what, holds := range map[string]bool{
			"cluster text stays text":                 !found.Attacked && found.Images == 0 && strings.Contains(found.Cause, hostileText),
			"the first screen has verdict and remedy": strings.Contains(found.Verdict, "FAIL") && found.RemedyEnds < 700,
			"the sections are in order":               found.Sections == "Timeline,Where the time went,Checks",
			"500 nodes do not make the page long":     found.Lanes > 510 && found.Height < 2500,
			"the filters narrow the lanes":            found.Filtered == 10 && found.Troubled == 2,
			"zooming widens a bar":                    found.Zoomed > 1.9 && found.Zoomed < 2.1 && found.Dragged > 3 && found.Reset == 1,
			"hovering gives details":                  strings.Contains(found.Tip, "degraded 10:12:00") && strings.Contains(found.Tip, hostileText),
			"only what fails is marked":               found.Failing != "" && strings.Trim(strings.ReplaceAll(found.Failing, "dns", ""), ",") == "",
			"a cause leads to its span":               found.Located > 0.6,
			"text can be read":                        found.Contrast >= 4.5,
		} {
			if !holds {
				t.Errorf("it is not so that %s: %+v", what, found)
			}
		}
	}
	if len(backgrounds) != 2 {
		t.Errorf("light and dark have the backgrounds %v", backgrounds)
	}
}

func TestThePageDrawsTheForecast(t *testing.T) {
	target := "4.19.14"
	r := explainPaths(t, &target, nil, "testdata/preflight/pair-pinned-to-one-node.tar.xz")
	_, chart, _ := strings.Cut(browse(t, string(written(r.WriteHTML))), `<div class="chart forecast"`)
	chart, _, _ = strings.Cut(chart, "<h2>")
	if strings.Count(chart, `class="bar drain"`) != 5 || strings.Count(chart, `class="bar refused"`) != 1 || !strings.Contains(chart, "PodUnschedulable: payments/signer") {
		t.Errorf("the chart is %s", chart)
	}
}
