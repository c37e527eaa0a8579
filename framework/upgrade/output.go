package upgrade

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// lastOutput is how long output is waited for once the command has exited. What it leaves running in the background is not.
const lastOutput = time.Second

// output carries a command's output to its log.
type output struct {
	// writer is the command's end of the pipe.
	writer  *os.File
	log     *commandLog
	standby *standby
	copied  chan struct{}
}

// openOutput also has dir removed once the command, and all that it has started, have ended.
func openOutput(logName string, secrets redact.Secrets, dir string) (*output, error) {
	file, err := os.OpenFile(logName, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	standby, err := startStandby(reader, dir)
	if err != nil {
		return nil, errors.Join(err, file.Close(), reader.Close(), writer.Close())
	}
	o := &output{writer: writer, standby: standby, copied: make(chan struct{})}
	o.log = &commandLog{out: file, redactor: redact.LineRedactor{Secrets: secrets}}
	go func() {
		defer close(o.copied)
		_, _ = io.Copy(o.log, reader) // the log never fails, and nor does a pipe
		o.log.finish()
		_ = errors.Join(reader.Close(), file.Close())
	}()
	return o, nil
}

// finish is called once the command has exited, and returns the end of its output.
func (o *output) finish() (tail string) {
	_ = o.writer.Close() // nothing of ours was written to it
	select {
	case <-o.copied:
		o.standby.takeOver()
		<-o.standby.done
	case <-time.After(lastOutput):
		// Something that it left running still has the pipe. That is logged for as long as we live.
		go func() {
			<-o.copied
			o.standby.takeOver()
		}()
	}
	return o.log.finish()
}
