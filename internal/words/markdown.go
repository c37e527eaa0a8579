package words

import (
	"regexp"
	"strings"
)

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&!~@#$]")

// Markdown puts text on one line, and keeps any of it from being read as markup.
func Markdown(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(Plain(text)), " "), `\$0`)
}

var backticks = regexp.MustCompile("`+")

// MarkdownCode makes a block of code whose text cannot end it.
func MarkdownCode(text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + "\n" + Plain(text) + "\n" + fence + "\n"
}
