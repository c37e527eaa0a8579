package source

import (
	"bufio"
	"io"
)

const aheadSize = 512 << 10

// readAhead has another goroutine read a stream, so that unpacking goes on while its files are read. stop waits for that goroutine.
func readAhead(stream io.Reader) (ahead io.Reader, stop func()) {
	out, in := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		chunks := bufio.NewWriterSize(in, aheadSize)
		_, err := chunks.ReadFrom(stream)
		// What came before an error is still wanted. Flush fails only after stop.
		_ = chunks.Flush()
		in.CloseWithError(err)
	}()
	return bufio.NewReaderSize(out, aheadSize), func() {
		out.CloseWithError(nil)
		<-done
	}
}
