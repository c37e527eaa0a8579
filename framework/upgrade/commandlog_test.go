package upgrade

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTheLogIsRedactedHoweverItsWritesAreCut(t *testing.T) {
	const said = "join --token abcdef.0123456789abcdef --certificate-key f00d\r\n-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----\n\x1b[31mfailed"
	const want = "join --token [redacted] --certificate-key [redacted]\n[redacted]\nfailed"
	for size := 1; size <= len(said); size++ {
		var file strings.Builder
		log := &commandLog{out: &file}
		for part := range slices.Chunk([]byte(said), size) {
			fmt.Fprintf(log, "%s", part)
		}
		if tail := log.finish(); tail != want || file.String() != want+"\n" {
			t.Fatalf("in writes of %d: %q, %q", size, &file, tail)
		}
	}
}
