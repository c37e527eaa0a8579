package report

import (
	"embed"
	"encoding/json"
	"io"
	"strings"
	"text/template"
)

//go:embed page
var pageFiles embed.FS

// The page is text/template, not html/template, on purpose. Spyglass decodes
// entities twice, so escaped cluster text would come back as markup. No cluster
// text is in the markup at all: it is JSON with \u escapes, and the script sets it as text.
var page = template.Must(template.ParseFS(pageFiles, "page/*"))

type pageLane struct {
	Group string    `json:"group"`
	Name  string    `json:"name"`
	Bars  []pageBar `json:"bars"`
}

// pageBar has its times in seconds since the report's start.
type pageBar struct {
	Kind    string  `json:"kind"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
	Open    bool    `json:"open,omitempty"`
	Detail  string  `json:"detail,omitempty"`
	Failing bool    `json:"failing,omitempty"`
}

// WriteHTML writes upgrade-summary.html, which needs no other file and no network.
func (r *Report) WriteHTML(w io.Writer) error {
	lanes := []pageLane{}
	for _, l := range r.lanes {
		shown := pageLane{Group: l.group, Name: l.name, Bars: []pageBar{}}
		for _, b := range l.bars {
			if b.kind != "lease" && b.kind != "fault" && b.reason != "" {
				b.detail = b.reason + ": " + b.detail
			}
			if b.kind != "progressing" {
				shown.Bars = append(shown.Bars, pageBar{b.kind, seconds(b.From.Sub(r.From)), seconds(b.To.Sub(r.From)), b.Open, b.detail, b.failing})
			}
		}
		lanes = append(lanes, shown)
	}
	spans := []pageBar{}
	for _, cause := range r.Causes {
		spans = append(spans, pageBar{Kind: "span", From: seconds(max(cause.Span.From.Sub(r.From), 0)), To: seconds(max(cause.Span.To.Sub(r.From), 0))})
	}
	data, err := json.Marshal(struct {
		*Report
		Lanes []pageLane `json:"lanes"`
		// Spans has one for each cause.
		Spans []pageBar `json:"spans"`
	}{r, lanes, spans})
	if err != nil {
		return err
	}
	title := "Upgrade: " + strings.ToUpper(string(r.Verdict))
	if len(r.Causes) > 0 {
		title += ", " + r.Causes[0].Code.Name
	}
	return page.ExecuteTemplate(w, "page.html", struct{ Title, Data string }{title, string(data)})
}
